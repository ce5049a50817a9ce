"""Kills, stops, adds and pauses workers under load, with takedowns in flight, and then compares with `build`.

python -m tests.stream.chaos [FAULTS [SEED]]
"""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from stream.kafka.clients import open_consumer, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from tests.broker import LocalBroker
from tests.engine.newsroom import Feed, article, build, comment, decision, notice
from tests.engine.oracle import marker_words
from tests.stream.deployment import Deployment
from tests.workers import eventually

KILL, STOP, JOIN, PAUSE, BROKER = "kill -9", "SIGTERM", "join", "pause", "broker killed"
EVENTS = ("quake", "storm", "regatta", "flood")  # one on each of four partitions, beside the feed's own two
RECORDS_A_SECOND = 5
PAUSE_SECONDS = 12  # a worker's session is 10
PATIENCE_SECONDS = 60
RUNNING = '"running"'  # what a worker logs after each rebalance


class Witness:
    """Applies revisions of entries by their key, and notes text that returns after its takedown."""

    def __init__(self, taken_down):
        self._taken_down, self.held, self.undone = taken_down, {}, []
        self._texts, self._gone = defaultdict(set), defaultdict(set)

    def apply(self, key, value, offset):
        entry = orjson.loads(value) if value else {"sentences": [], "comments": []}
        texts, gone = {one["text"] for one in entry["sentences"] + entry["comments"]}, self._gone[key.split("/")[0]]
        self.undone += [f"{key}, offset {offset}: {text}" for text in texts & gone - self._texts[key]]
        gone |= (self._texts[key] - texts) & self._taken_down
        self._texts[key] = texts
        self.held = {name: one for name, one in (self.held | {key: value}).items() if one}

    def shows(self, text):
        return any(text in texts for texts in self._texts.values())


class Subscriber(Witness):
    """Reads every message of the timeline topic."""

    def __init__(self, consumer, topic, taken_down):
        super().__init__(taken_down)
        self._consumer = consumer
        consumer.assign(list(whole_spans(consumer, [topic])))

    def read(self):
        while batches := self._consumer.poll(timeout_ms=10):
            for message in (one for batch in batches.values() for one in batch):
                self.apply(message.key.decode(), message.value, message.offset)


class Load:
    """A feed with every kind of change, and among it the targets of takedowns.

    A target has words of its own and is pinned. So only its takedown can remove it, and no copy can bring it back.
    """

    def __init__(self, faults, seed):
        self._rng = random.Random(seed)
        self._feed = Feed(seed, articles=2 * faults + 20, comments=30 * faults + 100, days=5 + faults // 30)
        self._rare = min(0.1, 3 / faults)  # or in a long run the removals and vetoes would leave nothing to compare
        self._words = marker_words()
        self.targets, self.taken_down = {}, set()

    def records(self, number):
        return [self._spread(one) for one in self._feed.records(number) if self._is_wanted(one)]

    def _is_wanted(self, record):
        if record.type == "decision" and record.day and not record.event:
            return False  # it could hide a target
        return record.type in ("article", "comment") or self._rng.random() < self._rare

    def _spread(self, record):
        if record.type != "article" or not hasattr(record, "text") or record.events:
            return record
        return replace(record, events=(EVENTS[int(record.id[1:]) % len(EVENTS)],))

    def new_targets(self):
        """Each event has a sentence and a comment on one day, so a stale write for either would show the other."""
        wanted = [(event, kind) for event in EVENTS for kind in ("article", "comment")]
        return [record for place in wanted if place not in self.targets for record in self._plant(*place)]

    def _plant(self, event, kind):
        word = next(self._words)
        text = f"{word.title()} Freight moved the {word}ian crane to {word.title()}ton with {word}ite {word}ers."
        item = (article if kind == "article" else comment)(word, text, events=[event], language="en")
        self.targets[event, kind] = item
        return item, decision("pin", event=event, **{kind: word})

    def takedowns(self, kind, is_published):
        """All are final, since no veto of a target is ever cleared."""
        due = [place for place, item in self.targets.items() if place[1] == kind and is_published(item.text)]
        return [self._take_down(event, self.targets.pop((event, kind))) for event, _ in due]

    def _take_down(self, event, item):
        self.taken_down.add(item.text)
        vetoed = {"sentence": item.text} if item.type == "article" else {"comment": item.id}
        ways = [
            notice(item.type, item.id, "canceled" if item.type == "article" else "deleted"),
            decision("erase", **{item.type: item.id}),
            decision("veto", event=event, **vetoed),
        ]
        return self._rng.choices(ways, [8, 1, 1])[0]


class Chaos:
    """Faults come in rounds. Those of a round overlap, and it ends once its takedowns have reached the subscribers."""

    def __init__(self, deployment, faults, seed, workers, broker=None):
        self._deployment, self._broker, self._size = deployment, broker, workers
        self._rng, self.load = random.Random(seed), Load(faults, seed)
        self._stopping, self._in_flight, self._last_sent = [], set(), 0.0
        self.counts = Counter()
        self.overtaken = 0  # pauses during which the other workers published every takedown

    def __enter__(self):
        config = self._deployment.config
        self._running = [self._deployment.start() for _ in range(self._size)]
        self._running[0].wait_until_it_says(RUNNING)
        with ExitStack() as stack:
            self._publisher = stack.enter_context(Publisher(config))
            consumers = [stack.enter_context(open_consumer(config, committed=level)) for level in (True, False)]
            self.subscribers = [Subscriber(one, config.output("timeline"), self.load.taken_down) for one in consumers]
            self._send(self.load.new_targets() + self.load.records(100))
            self._clients = stack.pop_all()
        return self

    def __exit__(self, *error):
        return self._clients.__exit__(*error)

    def _send(self, records):
        self._deployment.records += records
        self._publisher.send(records)
        self._publisher.flush()

    def _go_on(self, seconds=PATIENCE_SECONDS, until=lambda: False):
        """Keep up the load and the subscribers. Says whether the condition came true in time."""
        deadline = time.monotonic() + seconds
        while not until():
            if time.monotonic() > deadline:
                return False
            if time.monotonic() > self._last_sent + 1 / RECORDS_A_SECOND:
                self._last_sent = time.monotonic()
                self._send(self.load.records(1))
            self._read()
            time.sleep(0.05)
        return True

    def _read(self):
        for subscriber, level in zip(self.subscribers, ("read_committed", "read_uncommitted"), strict=True):
            subscriber.read()
            assert not subscriber.undone, f"a {level} subscriber saw a takedown undone: {subscriber.undone}"
        for worker in self._running:
            status = worker.process.poll()
            assert status is None, f"a worker ended by itself with status {status}:\n{worker.log.read_text()}"

    def _is_published(self, text):
        return all(one.shows(text) for one in self.subscribers)

    def _all_are_down(self):
        return not any(one.shows(text) for one in self.subscribers for text in self._in_flight)

    def _take_down(self, kind):
        before = set(self.load.taken_down)
        self._send(self.load.takedowns(kind, self._is_published))
        self._in_flight |= self.load.taken_down - before

    def draw_round(self):
        """Departures and arrivals alternate, which keeps the number of workers."""
        if self._broker and self._rng.random() < 0.04:
            return [BROKER]
        changes = [one for _ in range(self._rng.randint(1, 2)) for one in (self._rng.choice([KILL, STOP]), JOIN)]
        return [PAUSE, *changes[: self._rng.choice([0, 2, 4, 4])]] if self._rng.random() < 0.8 else changes

    def play(self, faults):
        """A pause comes first in its round, and lasts to the end of it."""
        targets = self.load.targets.values()
        self._go_on(until=lambda: all(self._is_published(one.text) for one in targets))
        self._go_on(self._rng.uniform(0, 1))
        self._in_flight = set()
        first, second = self._rng.sample(["article", "comment"], 2)
        self._take_down(first)
        time.sleep(self._rng.uniform(0, 0.1))  # so that the fault meets them at any of the stages
        with ExitStack() as paused:
            for fault in faults:
                self.counts[fault] += 1
                if fault == PAUSE:
                    sleeper, waking = paused.enter_context(self._pause()), time.monotonic() + PAUSE_SECONDS
                else:
                    self._inflict(fault)
                self._go_on(self._rng.uniform(0, 1))
            self._take_down(second)
            self._send(self.load.new_targets())
            is_down = self._go_on(until=self._all_are_down)
            if PAUSE in faults:
                self._go_on(waking - time.monotonic())
                self.overtaken += is_down
                rebalances = sleeper.said(RUNNING)
        if PAUSE in faults:  # its stale writes come now
            self._go_on(until=lambda: sleeper.said(RUNNING) > rebalances)

    def _victim(self):
        """One that has partitions, if there is any."""
        victim = self._rng.choice([one for one in self._running if one.said(RUNNING)] or self._running)
        self._running.remove(victim)
        return victim

    def _inflict(self, fault):
        if fault == JOIN:
            self._running.append(self._deployment.start())
        elif fault == KILL:
            self._victim().kill()
        elif fault == STOP:
            self._stopping.append(self._victim())
            self._stopping[-1].process.terminate()
        else:  # a worker that has never reached the broker takes the address for wrong, and ends
            self._go_on(until=lambda: all(one.said(RUNNING) for one in self._running))
            self._broker.kill()
            self._broker.start()

    @contextmanager
    def _pause(self):
        victim = self._victim()
        family = with_children(victim.process.pid)
        try:
            send_signal(family, signal.SIGSTOP)
            yield victim
        finally:
            send_signal(family, signal.SIGCONT)
            self._running.append(victim)

    def check(self, seconds):
        """Gives the number of entries."""
        deployment = self._deployment
        for worker in self._stopping:  # one that is still starting has no handler for the signal yet
            assert worker.process.wait(seconds) in (0, -signal.SIGTERM), worker.log.read_text()
        deployment.settle(seconds=seconds)
        entries = build(deployment.records, datetime.now(UTC))
        expected = {f"{entry.event}/{entry.day}": orjson.dumps(entry) for entry in entries}
        with suppress(AssertionError):  # the assertions below say more
            eventually(lambda: self._read() or all(one.held == expected for one in self.subscribers), 30)
        self._read()
        assert expected
        assert self.load.taken_down
        for subscriber in self.subscribers:
            wrong = sorted(key for key in expected | subscriber.held if subscriber.held.get(key) != expected.get(key))
            assert not wrong, f"these entries differ from those of build: {wrong}"
        return len(expected)


def with_children(pid):
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    return [pid, *(int(child) for child, parent in map(str.split, table.splitlines()) if int(parent) == pid)]


def send_signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def play_under_load(deployment, rounds, seed, workers=2):
    """Play given rounds, such as [[PAUSE], [KILL, JOIN]], and check what the subscribers saw."""
    with Chaos(deployment, sum(map(len, rounds)), seed, workers) as chaos:
        for faults in rounds:
            chaos.play(faults)
        chaos.check(seconds=180)
    assert chaos.overtaken == chaos.counts[PAUSE]


def main(faults=300, seed=1):
    started = time.monotonic()
    with TemporaryDirectory() as folder, LocalBroker(Path(folder)) as broker:
        config = KafkaConfig(broker=broker.address, partitions=len(EVENTS))
        with Deployment(config, Path(folder)) as deployment, Chaos(deployment, faults, seed, 3, broker) as chaos:
            while chaos.counts.total() < faults:
                chaos.play(drawn := chaos.draw_round())
                minutes = (time.monotonic() - started) / 60
                print(f"{minutes:5.1f} min, {chaos.counts.total()} of {faults} faults: {', '.join(drawn)}", flush=True)
            print(", ".join(f"{kind}: {number}" for kind, number in chaos.counts.most_common()), flush=True)
            entries = chaos.check(seconds=900)
            restarts = sum(worker.said("starting over") for worker in deployment.workers)
            print(f"{len(deployment.records):,} records, {restarts} restarts after an error")
            print(f"In {chaos.overtaken} pauses, the other workers published the takedowns before the pause ended")
            print(f"Neither subscriber saw any of {len(chaos.load.taken_down)} takedowns undone")
            print(f"Both hold all {entries} entries, byte-identical to those of build")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
