"""Removals and their liftings, and whether they leave an item hidden."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import cast

from socialtl.engine.store.journal import Journal, read_versions, to_bytes
from socialtl.engine.store.paging import DiskStore, PagedDict
from socialtl.records import Article, Comment, Notice, Version, dump_record
from socialtl.records.items import FINAL, HIDING
from socialtl.records.times import Moment
from socialtl.records.versions import is_dated, rank, version_key

ItemNotices = tuple[Version[Notice], ...]


def notice_of(item: Article | Comment) -> Notice:
    """Return what a version says of its status, without its text. A version that may be shown leaves its hash too."""
    notice = Notice(type=item.type, id=item.id, status=item.status, updated=item.updated, version=item.version)
    return notice if item.status in HIDING else replace(notice, stands_for=_hash(item))


def _hash(item: Article | Comment) -> str:
    """Hash a version without its votes, tags and way of delivery, which change with no word from an editor."""
    bare = replace(item, events=(), keyed=None)
    if isinstance(bare, Comment):
        bare = replace(bare, upvotes=None, downvotes=None, article_id=None)
    else:  # hashes that are stored were made without these
        bare = replace(bare, priority=None, part_of=None, live=None)
    return blake2b(dump_record(bare), digest_size=8).hexdigest()


class Notices:
    """The notices that can still matter, by item. What is kept does not depend on the order of adding."""

    def __init__(self, journal: Journal, group: str, disk: DiskStore, most_in_memory: int | None = None) -> None:
        self._journal, self._group = journal, group
        self._kept = PagedDict[str, ItemNotices](disk, to_bytes, _read_notices, most=most_in_memory)

    @classmethod
    def shared(cls) -> "Notices":
        """Return an index for all the partitions of a process. It lies on disk, and its owner stores the notices."""
        return cls(Journal(kept=False), "", DiskStore(), most_in_memory=1_000)

    def add(self, version: Version[Notice]) -> None:
        before = self.on(version.record.type, version.record.id)
        if version in before or any(implies(known, version) for known in before):
            return
        for known in before:
            if implies(version, known):
                self._journal.drop(self._group, known.arrival)
        others = (one for one in before if not implies(version, one))
        self._kept[f"{version.record.type}/{version.record.id}"] = (version, *others)
        self._journal.add(self._group, version.arrival, version.record)

    def load(self, lines: bytes) -> None:
        for version in _read_notices(lines):
            self.add(version)

    def on(self, kind: str, item_id: str) -> ItemNotices:
        return self._kept.get(f"{kind}/{item_id}") or ()

    def page_out(self, kind: str, ids: Sequence[str]) -> None:
        self._kept.page_out(f"{kind}/{item_id}" for item_id in ids)

    def is_final(self, kind: str, item_id: str) -> bool:
        return any(version.record.status in FINAL for version in self.on(kind, item_id))

    def embargo(self, article_id: str) -> Moment | None:
        """Return the newest embargo that came with no text. It binds every version."""
        notices = [version for version in self.on("article", article_id) if version.record.embargoed]
        return max(notices, key=rank).record.embargoed if notices else None


def _read_notices(lines: bytes) -> ItemNotices:
    return cast(ItemNotices, tuple(read_versions(lines)))


def implies(strong: Version[Notice], weak: Version[Notice]) -> bool:
    """Return whether `weak` can be forgotten, as `strong` has all of its effect."""
    one, other = strong.record, weak.record
    if (one.status, one.keyed, bool(one.stands_for)) != (other.status, other.keyed, bool(other.stands_for)):
        return False
    has_no_lower_version = version_key(one.version) >= version_key(other.version)
    if one.stands_for and one.stands_for == other.stands_for:
        return strong.arrival < weak.arrival  # a version counts from its first arrival, so redelivery lifts nothing
    if one.stands_for:
        return rank(strong)[:2] > rank(weak)[:2] and has_no_lower_version
    if strong.arrival <= weak.arrival:
        return False
    if other.embargoed:
        return one == other
    if one.status in HIDING:
        return (one.updated, one.version) == (other.updated, other.version)
    return rank(strong) > rank(weak) and has_no_lower_version


def is_hidden(newest: Version[Article | Comment] | None, notices: ItemNotices) -> bool:
    """Return whether any removal still holds, given an item's newest version and its notices."""
    if not any(version.record.status in HIDING for version in (*notices, newest) if version):
        return False
    own = Version(notice_of(newest.record), newest.arrival) if newest else None
    claims = (*notices, own) if own else notices
    own_hash = own.record.stands_for if own else None
    showing = [one for one in claims if one.record.status not in HIDING]
    showing = [one for one in showing if one.record.status or (own_hash and one.record.stands_for == own_hash)]

    current = [one for one in claims if own_hash and one.record.stands_for == own_hash]
    showing = [one for one in showing if not any(_is_stale(one, newer) for newer in current)]

    def holds(removal: Version[Notice]) -> bool:
        if removal.record.status in FINAL:
            return True
        if removal.record.keyed and newest and (not newest.record.keyed or newest.arrival > removal.arrival):
            return False
        lifting = (claim for claim in showing if _lifts(claim, removal))
        return all(any(implies(other, claim) for other in claims) for claim in lifting)

    return any(holds(claim) for claim in claims if claim.record.status in HIDING)


def _is_stale(claim: Version[Notice], newest: Version[Notice]) -> bool:
    """Return whether the claim is a copy that was already out of date when it came."""
    return bool(claim.record.stands_for) and claim.arrival > newest.arrival and rank(claim)[:2] < rank(newest)[:2]


def _lifts(showing: Version[Notice], removal: Version[Notice]) -> bool:
    shown, removed = showing.record, removal.record
    if not is_dated(removed):
        return shown.status is not None and showing.arrival > removal.arrival
    if removed.updated is None and shown.version and version_key(shown.version) < version_key(removed.version):
        return False  # a kill that gives only its version must not lose to an older version that gives a time too
    return rank(showing) > rank(removal)
