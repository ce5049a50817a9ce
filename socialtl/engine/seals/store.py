"""One event's seals: the newest for each day, without the text of what has been erased."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from socialtl.engine.policy.redaction import CREDITS
from socialtl.engine.store import ItemStore
from socialtl.records import Change, Entry, Seal, ShownComment, dump_record
from socialtl.records.items import BLANK
from socialtl.records.versions import updated_key
from socialtl.text.phrases import folded, holds_phrase
from socialtl.tracking import subject_id


class Seals:
    def __init__(self, store: ItemStore) -> None:
        self._store = store
        self._by_day: dict[date | None, Seal] = {}
        self._unstored: set[date | None] = set()

    def __iter__(self) -> Iterator[Seal]:
        return iter(list(self._by_day.values()))

    def get(self, day: date | None) -> Seal | None:
        """Return a day's seal. One that holds neither an entry nor a basis only cancels an older seal."""
        seal = self._by_day.get(day)
        return seal if seal and (seal.entry or seal.basis is not None or not day) else None

    def days(self) -> list[date]:
        return [day for day in self._by_day if day and self.get(day)]

    @property
    def archived(self) -> bool:
        return None in self._by_day and self._by_day[None].archived

    def add(self, seal: Seal, *, stored: bool = False) -> bool:
        """Keep the seal if it is the newest of its day, and say whether it is."""
        scrubbed, current = without_erased(seal, self._store, all_known=False), self._by_day.get(seal.day)
        if current and _rank(current) >= _rank(scrubbed):
            return False
        self._by_day[seal.day] = scrubbed
        if not stored or scrubbed != seal:
            self._unstored.add(seal.day)
        return True

    def next_time(self, day: date | None, now: datetime) -> datetime:
        return time_after(self._by_day.get(day), now)

    def scrub(self, day: date, orphans: set[object]) -> None:
        """Apply the erasures to a day's seal, and empty the labels of these threads and subjects."""
        if (seal := self._by_day.get(day)) and seal.entry:
            scrubbed = without_erased(replace(seal, entry=_without_labels(seal.entry, orphans)), self._store)
            if scrubbed != seal:
                self._by_day[day] = scrubbed
                self._unstored.add(day)

    def take_changes(self) -> list[Change]:
        days, self._unstored = sorted(self._unstored, key=str), set()
        return [Change("seal", seal_key(self._by_day[day]), self._by_day[day]) for day in days]


def time_after(current: Seal | None, now: datetime) -> datetime:
    """Return the time for a seal that must beat the present one, whatever the clock says."""
    return max(now, updated_key(current.updated) + timedelta(seconds=1)) if current else now


def seal_key(seal: Seal) -> str:
    return f"{seal.event}/{seal.day}" if seal.day else seal.event


def _rank(seal: Seal) -> tuple[datetime, bytes]:
    return updated_key(seal.updated), dump_record(seal)


def without_erased(seal: Seal, store: ItemStore, *, all_known: bool = True) -> Seal:
    """Return the seal without erased text. An erased part keeps its place, so the day knows that it has a gap.

    Once all items are known, a comment that is not among them is taken to be by whoever has its author's name.
    """
    if not (entry := seal.entry):
        return seal
    control = store.control

    def is_erased(comment: ShownComment) -> bool:
        held = store.comment(comment.id)
        by_name = all_known and control.decisions.erases_author(seal.event, comment.author)
        by_author = held.text == BLANK if held else by_name
        return by_author or control.is_erased(seal.event, "comment", comment.id)

    gone = {name for kind, name in entry.sources() if kind == "article" and store.is_erased(seal.event, kind, name)}
    if entry.headline and entry.headline_article_id in gone:
        seal = replace(seal, entry=(entry := replace(entry, headline=None)))
    no_text: dict[str, None] = dict.fromkeys(CREDITS)
    sentences = tuple(replace(one, text="", **no_text) if one.article_id in gone else one for one in entry.sentences)  # type: ignore[arg-type]
    comments = tuple(replace(one, text="", author=None) if is_erased(one) else one for one in entry.comments)
    if not gone and comments == entry.comments:
        return seal
    left, broken = folded("\n".join(one.text for one in sentences)), {one.thread for one in sentences if not one.text}
    doubted = (one for one in entry.threads if one.id in broken or one.article_id in gone)
    orphans: set[object] = {one for one in doubted if not holds_phrase(left, one.label)}
    orphans.update(one for one in entry.subjects if one.id in map(subject_id, gone))
    return replace(seal, entry=_without_labels(replace(entry, sentences=sentences, comments=comments), orphans))


def _without_labels(entry: Entry, parts: set[object]) -> Entry:
    threads = tuple(replace(one, label="") if one in parts else one for one in entry.threads)
    subjects = tuple(replace(one, label="") if one in parts else one for one in entry.subjects)
    return replace(entry, threads=threads, subjects=subjects)
