"""What one receiver has yet to be told: the difference between the documents and its receipts.

So there is no queue of messages to lose or to go stale. A topic is `entry/EVENT/DAY`, `draft/EVENT/DAY` or
`quiet/EVENT`, and its state is a short string that changes when the receiver should hear of it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

from socialtl.records import Change, DayNotes, Entry, Overview
from stream.webhooks.messages import Notification
from stream.webhooks.settings import NoticeType, Receiver

DRAFT_SECONDS = 2.0  # an approval changes the entry a moment before it ends the draft
SLACK_REST = timedelta(minutes=15)  # between notices of one day's changes


@dataclass(frozen=True)
class Receipt:
    """The last notification on a topic. It is stored before the first attempt, which may arrive unacknowledged."""

    state: str | None
    type: NoticeType
    id: str
    time: datetime
    delivered: bool = False


class Documents:
    """As much of the published documents as notifications need."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._drafts: set[str] = set()
        self._articles: dict[str, str] = {}

    def apply(self, change: Change) -> list[str]:
        """Return the topics that the change may concern."""
        key, document = change.key, change.document
        if change.kind == "entry":
            self.entries.pop(key, None)
            self.entries |= {key: document} if isinstance(document, Entry) else {}
            return [f"entry/{key}", f"draft/{key}"]
        if change.kind == "notes":
            (self._drafts.add if isinstance(document, DayNotes) and document.draft else self._drafts.discard)(key)
            return [f"draft/{key}"]
        self._articles.pop(key, None)
        if isinstance(document, Overview):
            self._articles[key] = str(sum(one.articles for one in document.volumes))
        return [f"quiet/{key}"]

    def state(self, topic: str) -> str | None:
        kind, _, key = topic.partition("/")
        digest = self.entries[key].digest if key in self.entries else None
        if kind == "draft":  # a draft is news once, and again after each approval
            return f"after {digest}" if key in self._drafts else None
        return digest if kind == "entry" else self._articles.get(key)


class Outbox:
    def __init__(self, receiver: Receiver, documents: Documents, receipts: Mapping[str, Receipt]) -> None:
        self._receiver, self._documents, self.receipts = receiver, documents, dict(receipts)

    def is_settled(self, topic: str) -> bool:
        state, last = self._documents.state(topic), self.receipts.get(topic)
        return last.delivered and last.state == state if last else state is None

    def wanted(self, topic: str, now: datetime) -> Receipt | None:
        """Return the receipt that the topic should have. Unless that is delivered, it is to be sent."""
        state, last = self._documents.state(topic), self.receipts.get(topic)
        if last and last.state == state:
            return None if last.delivered and state is None else last
        if state is None and not (last and topic.startswith("entry/")):
            return None
        kind = _type_of(topic, state, last)
        return Receipt(state, kind, f"msg_{uuid4().hex}", now, delivered=kind not in self._receiver.settings.types)

    def earliest(self, topic: str, receipt: Receipt) -> datetime:
        """Return when the notification may first be sent."""
        settings, last = self._receiver.settings, self.receipts.get(topic)
        if receipt.type == "event.quiet":
            return receipt.time + timedelta(hours=settings.quiet_hours)
        if receipt.type == "entry.changed" and settings.format == "slack" and last and last.delivered:
            return last.time + SLACK_REST
        return receipt.time + timedelta(seconds=DRAFT_SECONDS * (receipt.type == "draft.waiting"))

    def notification(self, topic: str, receipt: Receipt) -> Notification:
        kind, event, *day = topic.split("/")
        entry = self._documents.entries.get(topic.partition("/")[2]) if kind == "entry" else None
        time = self.earliest(topic, receipt) if kind == "quiet" else receipt.time
        return Notification(receipt.id, receipt.type, time, event, date.fromisoformat(day[0]) if day else None, entry)


def _type_of(topic: str, state: str | None, last: Receipt | None) -> NoticeType:
    if not topic.startswith("entry/"):
        return "draft.waiting" if topic.startswith("draft/") else "event.quiet"
    if state is None:
        return "entry.withdrawn"
    is_known = last and last.state and (last.delivered or last.type == "entry.changed")
    return "entry.changed" if is_known else "entry.published"


def already_known(published: list[Change]) -> Iterator[tuple[str, Receipt]]:
    """Yield receipts for a new receiver, which is not told of the days that were published before it."""
    for change in published:
        if isinstance(change.document, Entry):
            time = change.at or datetime.now(UTC)
            yield f"entry/{change.key}", Receipt(change.document.digest, "entry.published", "", time, delivered=True)
