"""A worker's stages for one partition, with dictionaries for topics. It can crash between any two transactions."""

from datetime import UTC, datetime

from socialtl.engine.event.states import loading_order
from socialtl.engine.routing.backfill import Backfill
from socialtl.engine.routing.router import Router
from socialtl.engine.routing.tables import locations_of
from socialtl.engine.store.control import split_control
from socialtl.engine.store.journal import Journal, to_bytes
from socialtl.engine.store.takedowns import Notices
from socialtl.model_file import load_model
from socialtl.records import Entry, Notice, Position, Version
from socialtl.records.versions import time_of
from socialtl.settings import Settings
from stream import shard, tables
from stream.shard import Shard, ShardOptions
from stream.tables import Table
from tests.engine.newsroom import LATER


def hurry(monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_BYTES", 900)
    for name in ("_LEAST_REST_SECONDS", "_REST_PER_SECOND_OF_WORK", "TIDYING_SECONDS"):
        monkeypatch.setattr(shard, name, 0)


class Crash(Exception):
    pass


class Stages:
    def __init__(self, rng=None, now=LATER, **settings):
        self.rng, self.now, self.settings = rng, now, Settings(**settings)
        self.log, self.count, self.removals = [], 0, []
        self.changelogs, self.published, self.emitted = {"routes": {}, "items": {}}, {}, []
        self.start()

    def start(self, *, lacks_input=False, **settings):
        """Given settings, it is a worker that differs from the last."""
        stages, rng, self.rng = self, self.rng, None
        self.settings = self.settings.model_copy(update=settings)

        class Options(ShardOptions):
            def now(self):
                return stages.now

        options = Options(self.settings, None, 0, LATER - datetime.now(UTC))
        self.tables = {name: Table(0, changelog.items()) for name, changelog in self.changelogs.items()}
        routers_notices, shards_notices = Notices.shared(), Notices.shared()
        for bundle in self.removals:
            routers_notices.load(bundle)
            shards_notices.load(bundle)
        self.journal, self.shard = Journal(), Shard(options, load_model(None), shards_notices)
        self.router = Router(load_model(None), self.journal, 3, routers_notices, on_disk=True)
        routes, items = self.tables.values()
        self.router.restore(routes.chunks(routes.groups()), self.count)
        self.shard.adopt([one for one in self.published.values() if one.document])
        self.shard.load(list(items.chunks(loading_order(items.groups()))))
        self.write(self.shard.take_over((), bool(settings), lacks_input))
        self.rng = rng

    def may_crash(self):
        if self.rng and self.rng.random() < 0.03:
            raise Crash

    def store(self, table, edits):
        self.may_crash()
        for key, value in self.tables[table].apply(edits):
            self.changelogs[table].pop(key, None)
            if value:
                self.changelogs[table][key] = value

    def write(self, result):
        assert not result.failures
        self.store("items", result.edits)
        changes = {change[:2]: change._replace(at=self.now) for change in result.changes}
        self.published |= {key: change for key, change in changes.items() if change.kind == "seal"}
        self.may_crash()
        self.published |= changes
        self.emitted += [change.document for change in changes.values() if isinstance(change.document, Entry)]
        return result

    def surviving(self, action):
        while True:
            try:
                return action()
            except Crash:
                self.start()

    def deliver(self, deliveries):
        messages = [(key.encode(), to_bytes(versions)) for key, versions in deliveries.items()]
        self.write(self.shard.ingest_messages(messages, self.count))

    def add(self, records):
        versions = [Version(record, Position(self.count + n).arrival()) for n, record in enumerate(records, 1)]
        self.count += len(records)
        control, items = split_control(versions)
        self.log += items
        self.removals.append(to_bytes(version for version in control if isinstance(version.record, Notice)))
        self.surviving(lambda: self.write(self.shard.ingest_messages([(None, to_bytes(control))], self.count)))
        self.surviving(lambda: self.route(control, items))

    def route(self, control, items):
        self.router.learn(control)
        self.router.locate(locations_of(items))
        deliveries = self.router.route(items)
        self.router.turn_away()
        self.deliver(deliveries)
        self.store("routes", self.journal.take())

    def backfill(self):
        backfill = Backfill(self.router)
        for window_of, take in ((backfill.survey_window, backfill.survey), (backfill.collect_window, backfill.collect)):
            if window := window_of():
                take(version for version in self.log if window.since <= time_of(version.arrival) <= window.until)
        self.deliver(backfill.deliveries())
        backfill.complete()
        self.store("routes", self.journal.take())

    def work(self, seconds):
        self.shard.release(10**9)
        return self.write(self.shard.work(seconds, self.count))

    def settle(self):
        self.surviving(self.backfill)
        while self.surviving(lambda: self.work(60)).unsettled_from is not None:
            pass
        return self.entries()

    def documents(self, kind):
        return [one.document for key, one in sorted(self.published.items()) if key[0] == kind and one.document]

    def entries(self):
        return self.documents("entry")

    def stored(self):
        chunks = (value for changelog in self.changelogs.values() for value in changelog.values())
        return b"".join([*chunks, *self.removals, to_bytes(Version(seal, 0) for seal in self.documents("seal"))])
