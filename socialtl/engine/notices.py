"""Removals and their liftings, and whether they leave an item hidden."""

from collections.abc import Sequence

from socialtl.engine.copies import Copy, is_dated, rank, version_key
from socialtl.engine.journal import Journal
from socialtl.records import Article, Comment, Notice
from socialtl.records.items import FINAL, HIDING
from socialtl.records.times import Moment

Claim = Copy[Article | Comment | Notice]


def notice_of(item: Article | Comment) -> Notice:
    """What a copy says of its status, without its text."""
    assert item.status
    return Notice(type=item.type, id=item.id, status=item.status, updated=item.updated, version=item.version)


class Notices:
    """The notices that can still matter, by item. What is kept does not depend on the order of adding."""

    def __init__(self, journal: Journal, group: str) -> None:
        self._journal, self._group = journal, group
        self._kept: dict[tuple[str, str], tuple[Copy[Notice], ...]] = {}

    def add(self, copy: Copy[Notice]) -> bool:
        """Keep the notice, and say whether it tells anything new."""
        item = copy.record.type, copy.record.id
        before = self._kept.get(item, ())
        if copy in before or any(implies(known, copy) for known in before):
            return False
        kept = [copy]
        for known in before:
            if implies(copy, known):
                self._journal.drop(self._group, known.arrival)
            else:
                kept.append(known)
        self._kept[item] = tuple(kept)
        self._journal.add(self._group, copy.arrival, copy.record)
        return True

    def on(self, kind: str, item_id: str) -> tuple[Copy[Notice], ...]:
        return self._kept.get((kind, item_id), ())

    def is_final(self, kind: str, item_id: str) -> bool:
        return any(copy.record.status in FINAL for copy in self.on(kind, item_id))

    def embargo(self, article_id: str) -> Moment | None:
        """The newest embargo that came with no text. It binds every version."""
        notices = [copy for copy in self.on("article", article_id) if copy.record.embargoed]
        return max(notices, key=rank).record.embargoed if notices else None


def implies(strong: Claim, weak: Claim) -> bool:
    """Whether `weak` can be forgotten, as `strong` has all of its effect."""
    one, other = strong.record, weak.record
    if strong.arrival <= weak.arrival or one.status != other.status:
        return False
    if isinstance(other, Notice) and other.embargoed:
        return one == other
    if one.status in HIDING:
        return (one.updated, one.version) == (other.updated, other.version)
    return rank(strong) > rank(weak) and version_key(one.version) >= version_key(other.version)


def is_hidden(claims: Sequence[Claim]) -> bool:
    """Whether any removal among an item's newest copy and its notices still holds."""
    silent = [claim for claim in claims if isinstance(claim.record, Notice) and not claim.record.status]
    showing = [claim for claim in claims if claim.record.status not in HIDING and claim not in silent]
    return any(
        claim.record.status in FINAL or not any(_lifts(other, claim) for other in showing)
        for claim in claims
        if claim.record.status in HIDING
    )


def _lifts(showing: Claim, removal: Claim) -> bool:
    shown, removed = showing.record, removal.record
    if not is_dated(removed):
        return shown.status is not None and showing.arrival > removal.arrival
    if removed.updated is None and shown.version and version_key(shown.version) < version_key(removed.version):
        return False  # a kill that gives only its version must not lose to an older copy that gives a time too
    return rank(showing) > rank(removal)
