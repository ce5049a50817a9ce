"""What comes in and goes out, validated at the edge."""

from socialtl.records.codec import Kind, Record, dump_record, parse_record
from socialtl.records.control import Decision, Event, Fingerprint, Kept, Seal
from socialtl.records.items import Article, Comment, Notice
from socialtl.records.outputs import (
    DayNotes,
    Entry,
    Overview,
    RunnerUp,
    ShownComment,
    ShownSentence,
    Subject,
    Thread,
    Volume,
)

__all__ = [
    "Article",
    "Comment",
    "DayNotes",
    "Decision",
    "Entry",
    "Event",
    "Fingerprint",
    "Kept",
    "Kind",
    "Notice",
    "Overview",
    "Record",
    "RunnerUp",
    "Seal",
    "ShownComment",
    "ShownSentence",
    "Subject",
    "Thread",
    "Volume",
    "dump_record",
    "parse_record",
]
