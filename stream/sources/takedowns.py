"""Who has taken which item down, so that one source never lifts another's takedown."""

from dataclasses import replace
from hashlib import blake2b

from socialtl.records import Notice, Record, dump_record
from socialtl.records.items import FINAL, HIDING
from stream.storage.interface import NEWSROOM, Sent, SentItem


class Takedowns:
    """The takedowns that stand on items of one type, by sender."""

    def __init__(self) -> None:
        self._down: dict[str, dict[str, tuple[int, str]]] = {}
        self._lifted: dict[tuple[str, str | None], int] = {}  # whose takedown was lifted; None is everyone's
        self._first_named = float("inf")

    def add(self, sent: Sent) -> None:
        item, sender, arrival = sent
        if sender != NEWSROOM:
            self._first_named = min(self._first_named, arrival)
        if item.status and item.status in HIDING:
            known = self._down.setdefault(item.id, {})
            known[sender] = max(known.get(sender, (-1, "")), (arrival, item.status))
        elif item.status and (isinstance(item, Notice) or (sender == NEWSROOM and item.id in self._down)):
            key = item.id, None if isinstance(item, Notice) and sender == NEWSROOM else sender
            self._lifted[key] = max(self._lifted.get(key, -1), arrival)

    def on(self, item_id: str) -> dict[str, str]:
        """Return the status that each sender holds the item down with."""
        known = dict(self._down.get(item_id, {}))
        if NEWSROOM in known and known[NEWSROOM][0] < self._first_named:
            # Sources did not always name themselves. One that repeats such a takedown is taken to have sent it.
            arrival, status = known.pop(NEWSROOM)
            if status not in (repeated for _, repeated in known.values()):
                known[NEWSROOM] = arrival, status
        everyone = self._lifted.get((item_id, None), -1)
        return {
            sender: status
            for sender, (arrival, status) in known.items()
            if status in FINAL or arrival > max(everyone, self._lifted.get((item_id, sender), -1))
        }

    def spared(self, item: SentItem, sender: str) -> SentItem | None:
        """Return the item in a form that lifts no other sender's takedown, or None if it would do nothing else."""
        if not item.status or item.status in HIDING:
            return item
        others = {status for who, status in self.on(item.id).items() if who != sender}
        if isinstance(item, Notice) and others:
            return replace(item, status=None) if item.embargoed else None
        # A comment that waits for moderation is rightly shown by a new, approved copy.
        return replace(item, status=None) if others - {"pending"} else item


def digest_of(record: Record) -> bytes:
    return blake2b(dump_record(record), digest_size=12).digest()
