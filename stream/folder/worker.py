"""Turns a folder's records into its documents, with the router, shard and tables that a Kafka worker has.

Each step is one transaction: the place in the log, the tables, the documents and the erasures move together.
"""

import time
from dataclasses import dataclass
from itertools import islice

from socialtl.engine.event import loading_order
from socialtl.engine.routing import Backfill, Router, locations_of
from socialtl.engine.store import Journal, split_control
from socialtl.model_file import load_model
from socialtl.records import Record, Seal, Version
from socialtl.timeline import load_pipelines
from stream.console import say
from stream.folder.database import SIGN_OUT, Database, Row, open_database
from stream.folder.erasure import Vacuum, erase, erased_names, may_repeat_erased_text
from stream.folder.storage import POLL_SECONDS, FolderStorage
from stream.shard import SLICE_SECONDS, Shard, ShardOptions, ShardResult
from stream.storage.build_info import BuildInfo
from stream.storage.interface import ALL_KINDS
from stream.storage.records import items_among
from stream.tables import Table

_BATCH = 2_000
_CHUNKS_AT_ONCE = 100
_IDLE_SECONDS = 0.5  # between looks at the clock, while nothing comes
_ROUTES, _ITEMS = 0, 1  # the tables share one set of keys, as two partitions would


@dataclass
class FolderWorker:
    """It opens nothing until `lock`, so it can be sent to a process of its own."""

    storage: FolderStorage
    options: ShardOptions

    def lock(self) -> None:
        self._lock = self.storage.lock()
        self._model = load_model(self.options.model_file)

    def close(self) -> None:
        self._lock.close()

    def start(self) -> None:
        """Take up the last run, and read all that has come since. No stale document is left when this returns."""
        self._shard, self._journal, self._vacuum = Shard(self.options, self._model), Journal(), Vacuum()
        self._router = Router(self._model, self._journal, on_disk=True)
        self._set_aside: set[str] = set()
        with open_database(self.storage.path) as database:
            self._read_to: list[int] = database.get("read_to", [0, 0])  # of the other records, and the urgent ones
            self._erased_at: int | None = database.get("erased_at")  # until the file is rewritten
            self._stored: dict[str, int | None] = {}
            self._load(database)
            build_info = BuildInfo.of(self.options.settings, self._model)
            result = self._shard.take_over((), self.storage.build_info() != build_info, lacks_input=False)
            with database.transaction():
                database.set(build_info=build_info, settled=-1)
                self._write(database, result)
            while self._take_in(database):
                pass

    def _load(self, database: Database) -> None:
        routes, items = self._tables = [
            Table(part, (one for one in database.pairs("chunks") if int(one[0].split(b"/")[1]) == part))
            for part in (_ROUTES, _ITEMS)
        ]
        self._router.restore(routes.chunks(routes.groups()), database.last_time())
        self._shard.adopt(self.storage.current(ALL_KINDS))
        chunks = items.chunks(loading_order(items.groups()))
        while some := list(islice(chunks, _CHUNKS_AT_ONCE)):
            self._shard.load(some)

    def check(self) -> None:
        """Load all that computing a day needs, so that a service which could compute none does not go on."""
        load_pipelines(self.options.settings, self._model)

    def step(self) -> None:
        """Take in new records or, if there are none, compute for a moment. If nothing is due, wait for a record."""
        with open_database(self.storage.path) as database:
            last = database.last_number()
            if self._take_in(database) or self._work(database, last):
                return
            deadline = time.monotonic() + _IDLE_SECONDS
            while database.last_number() == last and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)

    def _take_in(self, database: Database) -> bool:
        for is_urgent in (True, False):
            if rows := database.rows("urgent = ?", is_urgent, after=self._read_to[is_urgent], most=_BATCH):
                self._read_to[is_urgent] = rows[-1].number
                self._ingest(database, rows)
                return True
        return self._backfill(database)

    def _ingest(self, database: Database, rows: list[Row]) -> None:
        numbered, cause = {row.number: row.version() for row in rows if row.kind != SIGN_OUT}, rows[0].number
        versions: list[Version[Record]] = list(numbered.values())
        control, items = split_control(versions)
        self._router.learn(control)
        self._router.locate(locations_of(items))
        result = self._shard.ingest([(None, control), *self._router.route(items).items()], cause)
        self._router.turn_away()  # a backfill finds them again if their article comes
        names = erased_names(versions, self._router)
        with database.transaction():
            database.set(time=database.last_time())  # which must not fall when the last record is deleted
            for number, (record, _) in numbered.items():
                if isinstance(record, Seal):  # the shard has it now, and keeps it free of erased text
                    database.replace(number, None)
            if names or (may_repeat_erased_text(versions) and database.get("has_erased")):
                self._erased_at = rows[-1].number
                erase(database, names)
                database.set(has_erased=True)
            self._write(database, result)

    def _backfill(self, database: Database) -> bool:
        if not self._router.open_requests():
            return False
        backfill = Backfill(self._router)
        found = backfill.run(lambda window: items_among(self.storage.versions(("article", "comment"), window)))
        result = self._shard.ingest(found.items(), max(database.get("settled", 0), 0) + 1)
        backfill.complete()
        with database.transaction():
            self._write(database, result)
        return True

    def _work(self, database: Database, last: int) -> bool:
        """Compute, with every record up to `last` taken in. Return whether more is due."""
        self._shard.release(None)
        result = self._shard.work(SLICE_SECONDS, last + 1)
        settled = last if result.unsettled_from is None else min(last, result.unsettled_from - 1)
        if result.changes or result.edits:
            with database.transaction():
                self._write(database, result)
        if self._erased_at is not None and not result.busy and self._vacuum.run_if_due(database):
            self._erased_at = None
        if self._stored != (
            state := {"settled": settled, "erased_at": self._erased_at, "waiting": self._router.waiting_comments()}
        ):
            with database.transaction():
                database.set(**state)
            self._stored = state
        for name, reason in self._shard.set_aside().items() if result.day_seconds else ():
            if name not in self._set_aside:
                self._set_aside.add(name)
                say(f"article {name} is {reason}")
        return result.busy

    def _write(self, database: Database, result: ShardResult) -> None:
        database.write_pairs("chunks", self._tables[_ROUTES].apply(self._journal.take()))
        database.write_pairs("chunks", self._tables[_ITEMS].apply(result.edits))
        database.publish(result.changes)
        database.set(read_to=self._read_to, erased_at=self._erased_at)
