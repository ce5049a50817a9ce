"""Editors' decisions, and which of them are in force."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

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
        self._erased: set[tuple[str | None, str, str]] = set()
        self.banned_articles: set[str] = set()  # ever vetoed or erased, in any event

    def add(self, version: Version[Decision]) -> bool:
        decision, target = version.record, target_of(version.record)
        if version.arrival in self._by_target[target]:
            return False
        self._by_target[target][version.arrival] = version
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
            versions = [one for one in self._by_target[target].values() if one.record.event in (None, event)]
            # A clear that gives its time is the same clear when it comes again, so it counts from its first arrival.
            latest_first = sorted(versions, key=lambda version: -version.arrival)
            firsts = {one.record if one.record.updated else one: one for one in latest_first}.values()
            standing = [version for version in versions if not any(_ends(other, version) for other in firsts)]
            newest = {version.record.action: version.record for version in sorted(standing, key=_age)}
            held += [newest[action] for action in sorted(newest) if action != "clear"]
        return tuple(held)

    def erases(self, event: str | None, kind: str, value: str) -> bool:
        return (None, kind, value) in self._erased or (event, kind, value) in self._erased

    def erases_author(self, event: str | None, writer: str | None) -> bool:
        return bool(self._erased and writer and self.erases(event, "author", author_key(writer)))

    def __iter__(self) -> Iterator[Version[Decision]]:
        return (version for versions in self._by_target.values() for version in versions.values())


def _ends(clear: Version[Decision], earlier: Version[Decision]) -> bool:
    ending, decision = clear.record, earlier.record
    if ending.action != "clear" or decision.action == "erase" or ending.ends not in (None, decision.action):
        return False
    if decision.action == "veto" and ending.event and not decision.event:
        return False  # one event's editor must not lift what was banned from all
    if ending.updated and decision.updated:
        return _age(clear) > _age(earlier)
    return clear.arrival > earlier.arrival


def _age(version: Version[Decision]) -> tuple[object, int]:
    return updated_key(version.record.updated), version.arrival
