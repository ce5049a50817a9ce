from datetime import UTC, datetime, timedelta

from socialtl.model_file import load_model
from socialtl.moderation import Gate
from socialtl.records import Comment
from socialtl.settings import Settings

NOON = datetime(2024, 3, 13, 12, tzinfo=UTC)


def gate():
    return Gate(Settings(), load_model())


def comment(text, number=0, **fields):
    return Comment(**{"id": f"c{number:04}", "published": NOON + timedelta(minutes=number), "text": text} | fields)
