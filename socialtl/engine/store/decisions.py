"""Editors' decisions, and which of them are in force."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import chain

from socialtl.engine.store.journal import Journal
from socialtl.records import Decision, Version
from socialtl.records.items import author_key
from socialtl.records.versions import updated_key

Target = tuple[str, str]
GROUP = "decisions"


def without_name(decision: Decision) -> Decision:
    """Replace the author's name with a hash, since decisions are kept for good and an author may be erased."""
    return replace(decision, author=author_key(decision.author)) if decision.author else decision


def target_of(decision: Decision) -> Target:
    kind, value = decision.target
    return kind, " ".join(value.casefold().split()) if kind == "phrase" else value


class Decisions:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_target: defaultdict[Target, dict[int, Version[Decision]]] = defaultdict(dict)
        # Kept apart, as there is one for every day under review and they have no bearing on what is chosen.
        self._approvals: defaultdict[tuple[str | None, date | None], dict[int, Version[Decision]]] = defaultdict(dict)
        self._erased: set[tuple[str | None, str, str]] = set()
        self.banned_articles: set[str] = set()  # ever vetoed or erased, in any event

    def add(self, version: Version[Decision]) -> bool:
        decision, target = version.record, target_of(version.record)
        known = self._approvals[decision.event, decision.day] if decision.is_of_review else self._by_target[target]
        if version.arrival in known:
            return False
        known[version.arrival] = version
        self._journal.add(GROUP, version.arrival, decision)
        if decision.action == "erase":
            self._erased.add((decision.event, *target))
        if decision.article and decision.action in ("veto", "erase"):
            self.banned_articles.add(decision.article)
        return True

    def in_force(self, event: str | None) -> tuple[Decision, ...]:
        """Return the pins, vetoes, freezes and erasures that hold in an event, in order of target."""
        held: list[Decision] = []
        for target in sorted(self._by_target):
            newest = {one.action: one for one in _standing(self._by_target[target].values(), event)}
            held += [newest[action] for action in sorted(newest)]
        return tuple(held)

    def standing(self, event: str | None) -> list[Decision]:
        """Return all that hold in an event, so also two editors' vetoes of one target, and each day's approval."""
        held = (one for versions in self._by_target.values() for one in _standing(versions.values(), event))
        approvals = (self.approvals(event, day)[-1:] for day in self.reviewed_days(event))
        return list({one.key: one for one in chain(held, *approvals)}.values())

    def approvals(self, event: str | None, day: date) -> list[Decision]:
        """Return the day's approvals that have not been undone. The last one counts."""
        return _standing(self._approvals.get((event, day), {}).values(), event)

    def reviewed_days(self, event: str | None) -> list[date]:
        return [day for own, day in self._approvals if own == event and day]

    def erases(self, event: str | None, kind: str, value: str) -> bool:
        return (None, kind, value) in self._erased or (event, kind, value) in self._erased

    def erases_author(self, event: str | None, writer: str | None) -> bool:
        return bool(self._erased and writer and self.erases(event, "author", author_key(writer)))

    def __iter__(self) -> Iterator[Version[Decision]]:
        """Yield every decision that is not of review."""
        return (version for versions in self._by_target.values() for version in versions.values())


def _standing(on_target: Iterable[Version[Decision]], event: str | None) -> list[Decision]:
    """Return those of one target's decisions that no clear has ended in the event, the oldest first."""
    versions = [one for one in on_target if one.record.event in (None, event)]
    # A clear that gives its time is the same clear when it comes again, so it counts from its first arrival.
    latest_first = sorted((one for one in versions if one.record.action == "clear"), key=lambda one: -one.arrival)
    clears = {one.record if one.record.updated else one: one for one in latest_first}.values()
    made = sorted((one for one in versions if one.record.action != "clear"), key=_age)
    return [one.record for one in made if not any(_ends(clear, one) for clear in clears)]


def _ends(clear: Version[Decision], earlier: Version[Decision]) -> bool:
    ending, decision = clear.record, earlier.record
    if decision.action == "erase" or ending.ends not in (None, decision.action):
        return False
    if ending.undoes and ending.undoes != decision.key:
        return False
    if decision.action == "veto" and ending.event and not decision.event:
        return False  # one event's editor must not lift what was banned from all
    if ending.updated and decision.updated:
        return _age(clear) > _age(earlier)
    return clear.arrival > earlier.arrival


def _age(version: Version[Decision]) -> tuple[object, int]:
    return updated_key(version.record.updated), version.arrival
