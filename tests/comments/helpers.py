from datetime import UTC, datetime, timedelta

from socialtl.records import Comment

NOON = datetime(2024, 3, 13, 12, tzinfo=UTC)


def comment(text, number=0, **fields):
    return Comment(**{"id": f"c{number:04}", "published": NOON + timedelta(minutes=number), "text": text} | fields)
