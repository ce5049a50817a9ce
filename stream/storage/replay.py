"""Rebuilds timelines from a deployment's records, and replaces the published ones with them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from socialtl.engine import Engine
from socialtl.engine.routing import TimeSpan
from socialtl.engine.seals import seal_key, time_after
from socialtl.engine.store import split_control
from socialtl.errors import SocialtlError
from socialtl.model import Model
from socialtl.records import Change, Decision, Fingerprint, Item, Notice, Record, Seal, Version
from socialtl.records.changes import Document, DocumentKind
from socialtl.records.items import HIDING
from socialtl.records.versions import time_of, updated_key
from socialtl.settings import Settings
from stream.storage.build_info import BuildInfo
from stream.storage.history import RecordHistory, as_versions
from stream.storage.interface import PUBLISHED, Storage
from stream.storage.records import items_among


class Replay:
    """Timelines built again. To `rewrite` is to compute sealed days again, unless archived or without input."""

    def __init__(
        self,
        storage: Storage,
        settings: Settings,
        model: Model,
        only: str | None = None,
        input_until: datetime | None = None,
        *,
        rewrite: bool = False,
    ) -> None:
        self._storage, self._only = storage, only
        self._last = input_until.timestamp() * 1000 if input_until else float("inf")
        self.history = RecordHistory(storage, only)
        self.engine = Engine(settings, model, reread=self._reread, only=only)
        self._seals: list[Seal] = []
        self.engine.add_versions(self._without_seals(self.history.versions()))
        self._seals += self.history.safe_seals()
        archived = {state.event.id for state in self.engine.states() if state.event.archived}
        kept = [seal for seal in self._seals if not rewrite or seal.event in archived]
        self._kept = [*kept, *self.history.seals_for(self.history.lacking())]
        in_time = [one for one in self._kept if not input_until or updated_key(one.updated) <= input_until]
        self.engine.add_versions(as_versions(in_time))

    def _without_seals(self, versions: Iterable[Version[Record]]) -> Iterator[Version[Record]]:
        """Set the seals aside and leave out later input, except removals: looking back must not bring those up."""
        for version in versions:
            if isinstance(version.record, Seal):
                self._seals += [version.record] if self._only in (None, version.record.event) else []
            elif time_of(version.arrival) <= self._last:
                yield version
            else:
                yield from (one for one in split_control([version])[0] if _removes(one.record))

    def _reread(self, window: TimeSpan) -> Iterator[Version[Item]]:
        items = items_among(self.history.versions())
        return (version for version in items if window.since <= time_of(version.arrival) <= self._last)

    def publish(self) -> int:
        """Return the number of entries that were written or withdrawn. An archived event keeps its timeline."""
        build_info = BuildInfo.of(self.engine.settings, self.engine.model)
        check_publishing(self._storage, build_info, self._only)
        changes = [*self._seal_changes(), *self._repairs()]
        self._storage.rewrite(changes, None if self._only else build_info)
        return sum(change.kind == "entry" for change in changes)

    def _seal_changes(self) -> Iterator[Change]:
        """Cancel each rewritten day's seal with a newer, empty one. A worker seals the day again once it has stood."""
        kept, now = {(seal.event, seal.day) for seal in self._kept}, datetime.now(UTC)
        newest = {(one.event, one.day): one for one in sorted(self._seals, key=lambda one: updated_key(one.updated))}
        rewritten = (seal for key, seal in newest.items() if key not in kept)
        empty = [Seal(event=seal.event, day=seal.day, updated=time_after(seal, now)) for seal in rewritten]
        held = [seal for seal in self.engine.seals() if seal not in self.history.seals]
        return (Change("seal", seal_key(seal), seal) for seal in (*empty, *held))

    def _repairs(self) -> Iterator[Change]:
        live = {(one.kind, one.key): one.document for one in self.history.documents if one.kind in PUBLISHED}
        rebuilt: dict[tuple[DocumentKind, str], Document | None] = {}
        with_entries = {entry.event for entry in self.history.entries}
        kept = {state.event.id for state in self.engine.states() if state.event.archived} & with_entries
        for state in self.engine.states():
            state.publish_overview()
            rebuilt |= state.documents()
        changes = (Change(kind, key, rebuilt.get((kind, key))) for kind, key in sorted({*live, *rebuilt}))
        return (one for one in changes if one.event not in kept and one.document != live.get((one.kind, one.key)))


def _removes(record: Record) -> bool:
    if isinstance(record, Decision):
        return record.action in ("veto", "erase")
    return isinstance(record, Fingerprint) or (isinstance(record, Notice) and record.status in HIDING)


def check_publishing(storage: Storage, build_info: BuildInfo, only: str | None) -> None:
    if storage.is_running():
        raise SocialtlError(f"nothing is published: workers are running on {storage.name}. Stop them first")
    stored = storage.build_info()
    if only and stored and stored != build_info:
        raise SocialtlError("nothing is published: another model or other settings must cover all events. Drop --event")
