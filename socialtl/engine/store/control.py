"""What every stage knows in full: definitions, decisions, edits, notices, fingerprints and moved comments."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from hashlib import blake2b

from socialtl.analysis import analyse_in_utc
from socialtl.editorial import Rules, fingerprints_of
from socialtl.engine.store.decisions import Decisions, without_name
from socialtl.engine.store.edits import Edits
from socialtl.engine.store.journal import Journal
from socialtl.engine.store.paging import DiskStore
from socialtl.engine.store.takedowns import Notices, notice_of
from socialtl.records.codec import Record, dump_record
from socialtl.records.control import Decision, Edit, Event, Fingerprint, Seal
from socialtl.records.items import BLANK, FINAL, HIDING, Article, Comment, Item, Notice, author_key
from socialtl.records.versions import Version, rank

Control = Event | Decision | Edit | Notice | Fingerprint | Seal
MOVED = "moved"
_EVENTS, _FINGERPRINTS = "events", "fingerprints"


def split_control(versions: Iterable[Version[Record]]) -> tuple[list[Version[Control]], list[Version[Item]]]:
    """Part what goes to every partition from what is routed. A removal goes everywhere, so that it misses nothing."""
    control: list[Version[Control]] = []
    items: list[Version[Item]] = []
    for record, arrival in versions:
        if not isinstance(record, Item):
            control.append(Version(without_name(record) if isinstance(record, Decision) else record, arrival))
            continue
        if record.status in HIDING:
            control.append(Version(notice_of(record), arrival))
        if record.status not in FINAL:
            items.append(Version(record, arrival))
        elif isinstance(record, Article):
            control += fingerprint(record)
    return control, items


def erases(record: Control) -> bool:
    """Return whether the record removes text for good."""
    is_erasure = isinstance(record, Decision) and record.action == "erase"
    return is_erasure or (isinstance(record, Notice) and record.status in FINAL)


def fingerprint(article: Article) -> list[Version[Fingerprint]]:
    found = fingerprints_of(analysed) if (analysed := analyse_in_utc(article)) else ()
    owned = (
        replace(one, article=name) for one in found for name in article.names
    )  # a ban of its blog finds copies too
    return [Version(one, _key_of(one)) for one in owned]


def _key_of(record: Fingerprint) -> int:
    """Return a hash that stands in for an arrival, so that a repeated fingerprint is stored once."""
    return int.from_bytes(blake2b(dump_record(record), digest_size=11).digest())


class ControlState:
    """One partition's control records. It leaves `notices` that are shared with others out of its journal."""

    def __init__(self, journal: Journal, notices: Notices | None = None) -> None:
        self._journal = journal
        self._events: dict[str, Version[Event]] = {}
        self._moved: dict[str, dict[int, Comment]] = {}
        self.disk = DiskStore()
        self.notices = notices or Notices(journal, "notices", self.disk)
        self.decisions = Decisions(journal)
        self.edits = Edits(journal)
        self.fingerprints: set[Fingerprint] = set()

    def add(self, version: Version[Control]) -> bool:
        """Keep the record, and say whether it may change anything."""
        match version.record:
            case Notice() as notice:
                self.notices.add(Version(notice, version.arrival))
                return True  # another partition may have added it first
            case Decision() as decision:
                return self.decisions.add(Version(decision, version.arrival))
            case Edit() as edit:
                return self.edits.add(Version(edit, version.arrival))
            case Event() as event:
                return self._define(Version(event, version.arrival))
            case Fingerprint() as found if found not in self.fingerprints:
                self.fingerprints.add(found)
                self._journal.add(_FINGERPRINTS, _key_of(found), found)
                return True
        return False

    def _define(self, version: Version[Event]) -> bool:
        current = self._events.get(version.record.id)
        if current and rank(current) >= rank(version):
            return False
        if current:
            self._journal.drop(_EVENTS, current.arrival)
        self._events[version.record.id] = version
        self._journal.add(_EVENTS, version.arrival, version.record)
        return True

    def add_fingerprints_of(self, article: Article) -> None:
        self.fingerprints.update(found for found, _ in fingerprint(article))

    def event(self, event_id: str) -> Event:
        """Return the current definition. A tag alone makes an event with the defaults."""
        return self._events[event_id].record if event_id in self._events else Event(id=event_id)

    def events(self) -> list[Event]:
        return [self._events[event_id].record for event_id in sorted(self._events)]

    def add_moved(self, version: Version[Comment]) -> None:
        """Keep a version of a comment whose versions name different articles, or none, and so take different routes."""
        remains = self.what_remains(None, version.record)
        if isinstance(remains, Comment) and version.arrival not in self._moved.setdefault(remains.id, {}):
            self._moved[remains.id][version.arrival] = remains
            self._journal.add(MOVED, version.arrival, remains)

    def moved(self, comment_id: str) -> list[Version[Comment]]:
        return [Version(comment, arrival) for arrival, comment in self._moved.get(comment_id, {}).items()]

    def scrub_moved(self, comment_id: str | None) -> None:
        """Apply the erasures to the versions of one moved comment, or of all."""
        ids = [comment_id] if comment_id else list(self._moved)
        for version in [version for one in ids for version in self.moved(one)]:
            if self.what_remains(None, version.record) is not version.record:
                del self._moved[version.record.id][version.arrival]
                self._journal.drop(MOVED, version.arrival)
                self.add_moved(version)

    def scrub_edits(self, event: str) -> None:
        """Drop the editors' words that repeat erased text, or that rest on an erased article or day."""

        @cache
        def erasures() -> Rules:
            return Rules([one for one in self.decisions.in_force(event) if one.action == "erase"], self.fingerprints)

        def is_erased(edit: Edit) -> bool:
            if edit.article and self.is_erased(event, "article", edit.article):
                return True
            return erasures().hides_day(edit.day or date.max) or erasures().forbids_text(edit.text or "")

        self.edits.scrub(event, is_erased)

    def is_banned(self, article: Article) -> bool:
        """Return whether an editor has vetoed or erased the article or its blog."""
        return any(name in self.decisions.banned_articles for name in article.names)

    def is_erased(self, event: str | None, kind: str, item_id: str) -> bool:
        return self.notices.is_final(kind, item_id) or self.decisions.erases(event, kind, item_id)

    def what_remains(self, event: str | None, item: Item) -> Item | None:
        """Return the item as it may be stored: itself, nothing, or a blank if its author or its blog is erased.

        The blank keeps the copy's rank, or an older copy under another name could come back.
        """
        if self.is_erased(event, item.type, item.id):
            return None
        if isinstance(item, Article) and item.part_of and self.is_erased(event, "article", item.part_of):
            blank = replace(item, title=None, text=None, abstract=None, url=None, correction=None)
            return item if blank == item else blank
        if isinstance(item, Comment) and item.text != BLANK and self.decisions.erases_author(event, item.writer):
            return replace(item, text=BLANK, author=None, author_id=author_key(item.writer or ""))
        return item
