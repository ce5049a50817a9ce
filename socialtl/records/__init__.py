"""What comes in and goes out, validated at the edge."""

from socialtl.records.changes import Change
from socialtl.records.codec import Kind, Record, dump_record, parse_record
from socialtl.records.control import Decision, Edit, Event, Fingerprint, Kept, Seal
from socialtl.records.items import Article, Comment, Item, Notice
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
from socialtl.records.versions import Position, Version
