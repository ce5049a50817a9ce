"""What every stage knows in full: event definitions, decisions and notices."""

from dataclasses import replace

from socialtl.engine.copies import Copy, rank
from socialtl.engine.decisions import Decisions, without_name
from socialtl.engine.journal import Journal
from socialtl.engine.notices import Notices, notice_of
from socialtl.records import Article, Comment, Decision, Event, Notice, Record
from socialtl.records.items import FINAL, HIDING, author_key

Item = Article | Comment
Control = Event | Decision | Notice
BLANK = "[erased]"
_EVENTS = "events"


def sort_out(copies: list[Copy[Record]]) -> tuple[list[Copy[Control]], list[Copy[Item]]]:
    """Part what goes to every partition from what is routed. A removal goes everywhere, so that it misses nothing."""
    control: list[Copy[Control]] = []
    items: list[Copy[Item]] = []
    for record, arrival in copies:
        if not isinstance(record, Article | Comment):
            control.append(Copy(without_name(record) if isinstance(record, Decision) else record, arrival))
            continue
        if record.status in HIDING and not _awaits_moderation(record):
            control.append(Copy(notice_of(record), arrival))
        if record.status not in FINAL:
            items.append(Copy(record, arrival))
    return control, items


def _awaits_moderation(item: Item) -> bool:
    # On some sites every comment starts so. It follows its article like any other copy, which is enough.
    return isinstance(item, Comment) and item.status == "pending" and item.article_id is not None


class Ledger:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._events: dict[str, Copy[Event]] = {}
        self.notices = Notices(journal, "notices")
        self.decisions = Decisions(journal)

    def add(self, copy: Copy[Control]) -> bool:
        """Keep the record, and say whether it changes anything."""
        record, arrival = copy
        if isinstance(record, Notice):
            return self.notices.add(Copy(record, arrival))
        if isinstance(record, Decision):
            return self.decisions.add(Copy(record, arrival))
        return self._define(Copy(record, arrival))

    def _define(self, copy: Copy[Event]) -> bool:
        current = self._events.get(copy.record.id)
        if current and rank(current) >= rank(copy):
            return False
        if current:
            self._journal.drop(_EVENTS, current.arrival)
        self._events[copy.record.id] = copy
        self._journal.add(_EVENTS, copy.arrival, copy.record)
        return True

    def event(self, event_id: str) -> Event:
        """The current definition. A tag alone makes an event with the defaults."""
        return self._events[event_id].record if event_id in self._events else Event(id=event_id)

    def events(self) -> list[Event]:
        return [self._events[event_id].record for event_id in sorted(self._events)]

    def what_remains(self, event: str | None, item: Item) -> Item | None:
        """The item as it may be stored: itself, nothing, or the blank left of an erased author's comment.

        The blank keeps the copy's rank, or an older copy under another name could come back.
        """
        if self.notices.is_final(item.type, item.id) or self.decisions.erases(event, item.type, item.id):
            return None
        if isinstance(item, Comment) and item.text != BLANK and self.decisions.erases_author(event, item.writer):
            return replace(item, text=BLANK, author=None, author_id=author_key(item.writer or ""))
        return item
