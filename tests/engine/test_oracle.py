"""Text that was ever banned is in no output until that very ban is lifted, and allowed text is shown.

A failure lists the records that were sent. Set SHRINK=1 to cut them to fewer, which takes minutes.
"""

import os
import random
from datetime import UTC, datetime, timedelta

import orjson
import pytest
from hypothesis import HealthCheck, Phase, note, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from pydantic import TypeAdapter

from socialtl.engine.desk import approval
from socialtl.records import Entry, dump_record
from tests.engine.drivers import EngineDriver, WorkerDriver
from tests.engine.oracle import Oracle, Verdict, marker_words, markers_in, target_of
from tests.stream.stages import hurry

RUNS = 5 * int(os.environ.get("PROPERTY_RUNS", 6))
START = datetime(2024, 3, 11, tzinfo=UTC)
EVENTS = ("fire", "strike")
DEEDS = "closed inspected reopened evacuated condemned searched sold flooded repaired painted measured bought".split()
PLACES = "warehouse terminal silo depot shed market dock canal tunnel bakery foundry chapel".split()
SHOWING = {"article": "usable", "comment": "approved"}
HIDING = {"article": ("withheld",), "comment": ("rejected", "pending")}
FINAL = {"article": "canceled", "comment": "deleted"}


def at(hours):
    return (START + timedelta(hours=hours)).isoformat()


class Newsroom:
    """Writes records as dicts. Each method sends some, and draws whatever it is not given."""

    def __init__(self, oracle):
        self.oracle, self.rng = oracle, random.Random(0)
        self.hours, self.unsent, self.entries, self.defaults = 60, [], [], {}
        self._words, self._sentence_names, self._edits = marker_words(), {}, 0
        self._people = [next(self._words) for _ in range(2)]  # they recur, so threads run across days
        self._authors = [next(self._words).title() for _ in range(4)]

    def send(self, **fields):
        record = {name: value for name, value in fields.items() if value is not None}
        note(f"    {record}")
        self.oracle.add(record)
        self.unsent.append(record)
        return record

    def one_of(self, *things):
        return self.rng.choice(things)

    def any_item(self, kind):
        """More often one that is on show, since a ban of any other may prove nothing."""
        articles = [one["article_id"] for entry in self.entries for one in entry["sentences"]]
        shown = articles if kind == "article" else [one["id"] for entry in self.entries for one in entry["comments"]]
        return self.one_of(*shown * 3, *(one["id"] for one in self.oracle.current(kind)))

    def next_id(self, kind):
        return f"{kind[0]}{len(self.oracle.current(kind))}"

    def _sentence(self):
        """Most of its words are its own, so that it is a near-duplicate of no other."""
        word, deed, place = next(self._words), self.one_of(*DEEDS), self.one_of(*PLACES)
        actor = self.one_of(f"Mayor {self.one_of(*self._people).title()}", f"{word.title()} Shipping")
        return f"{actor} {deed} the {word}ian {place} near {word.title()} with {word}ite {word}ers."

    def _credits(self):
        name = next(self._words).title()
        return {"title": f"{name} report", "source": f"{name} Post", "url": f"https://example.org/{name}"}

    def _remark(self, article):
        word, place = next(self._words), next(one for one in article["text"].split() if one in PLACES)
        return f"I have worked at the {place} near {word.title()} for years, and the {word}ian {word}ers need answers."

    def _event_title(self):
        return f"{next(self._words).title()} and {self.one_of(*self._people).title()}"

    def _updated(self):
        """Absent, newer than all before, or older than all. No two are the same."""
        self._edits += 1
        return self.one_of(None, None, None, at(self._edits / 60), at(self._edits / 60), at(-self._edits / 60))

    def _state(self, kind):
        status = self.one_of(*[SHOWING[kind]] * 4, None, None, self.one_of(*HIDING[kind]))
        return {"status": status, "updated": self._updated()}

    def open(self):
        for event in EVENTS:
            self.send(type="event", id=event, title=self._event_title(), **self.defaults.get(event, {}))
        self.article(events=list(EVENTS), status="usable")
        self.article()
        self.wire_copy()
        for _ in range(3):
            self.comment()
        for kind in self.one_of((), ("sentence", "comment")):  # a pin shows whether a ban has ended
            self.decide("pin", self.target(kind))

    def article(self, **given):
        fields = {"text": "\n".join(self._sentence() for _ in range(self.one_of(1, 2))), "language": "en"}
        fields["events"] = self.one_of(["fire"], ["strike"], list(EVENTS), None)
        fields["published"] = at(24 * self.one_of(0, 0, 1, 1, 2, 3) + self.rng.randrange(1, 9))
        self.send(
            type="article", id=self.next_id("article"), **fields | self._credits() | self._state("article") | given
        )

    def wire_copy(self, name=None):
        version = self.one_of(*self.oracle.copies("article", name or self.any_item("article")))
        self.article(text=version["text"], events=self.one_of(["fire"], list(EVENTS)))

    def comment(self):
        article = self.oracle.newest("article", self.any_item("article"))
        fields = {"article_id": article["id"], "published": f"{article['published'][:10]}T10:00:00+00:00"}
        fields |= {"text": self._remark(article), "author": self.one_of(*self._authors)}
        fields |= {"editors_pick": self.one_of(True, False)} | self._state("comment")
        self.send(type="comment", id=self.next_id("comment"), **fields)

    def revise(self, kind, name):
        """A correction of an article, or an edit of a comment."""
        old = self.oracle.newest(kind, name)
        if kind == "article":
            changes, kept = self._credits(), old["text"].splitlines()[: self.one_of(0, 1)]
            changes["text"] = "\n".join([*kept, self._sentence()])
            changes["correction"] = f"Corrected by the {changes['source']}."
            changes["embargoed"] = self.one_of(*[None] * 5, at(self.hours + 20))
        else:
            other = self.oracle.newest("article", self.any_item("article"))
            changes = {"text": self._remark(other)}
            changes["article_id"] = self.one_of(old.get("article_id"), old.get("article_id"), None, other["id"])
        self.send(**old | changes | self._state(kind))

    def redeliver(self, kind, name):
        """Any earlier copy, perhaps with other tags, votes or `article_id`."""
        changes = [{}, {}, {"events": [self.one_of(*EVENTS)]}]
        if kind == "comment":
            changes += [
                {"upvotes": self.rng.randrange(99)},
                {"article_id": self.one_of(None, self.any_item("article"))},
            ]
        self.send(**self.one_of(*self.oracle.copies(kind, name)) | self.one_of(*changes))

    def notice(self, kind, name, status):
        self.send(type=kind, id=name, status=status, updated=self._updated())

    def lift(self, kind, name):
        self.notice(kind, name, SHOWING[kind])

    def embargo(self, name):
        self.send(type="article", id=name, embargoed=at(self.hours + self.one_of(-1, 20, 20, 200)))

    def target(self, kind):
        """A decision's `event` and target."""
        if kind == "event":
            return {"event": self.one_of(*EVENTS)}
        articles, comments = self.oracle.current("article"), self.oracle.current("comment")
        lines = [line for one in self.oracle.every_copy("article") for line in one["text"].splitlines()]
        titles = [[one["title"] for one in some] for some in (articles, self.oracle.current("event"))]
        remarks = [f"{one['text']} {one['author']}" for one in comments]
        values = {
            "article": [self.any_item("article")],
            "comment": [self.any_item("comment")],
            "author": [one["author"] for one in comments],
            "day": [one["published"][:10] for one in articles],
            "sentence": lines,
            "phrase": sorted(markers_in(*self.one_of(lines, remarks, *titles))),
        }
        value = self.one_of(*values[kind])
        return {"event": self.one_of(None, *EVENTS), kind: self._name_of(value) if kind == "sentence" else value}

    def _name_of(self, text):
        """A sentence's id if it is shown when it is first named, and otherwise its text."""
        shown = (one["id"] for entry in self.entries for one in entry["sentences"] if one["text"] == text)
        name = self._sentence_names.setdefault(text, next(shown, text))
        self.oracle.sentence_ids[name] = text
        return name

    def decide(self, action, target):
        return self.send(type="decision", action=action, **target)

    def clear(self, decision):
        """Of the same target, but perhaps in another scope or for another action."""
        kind, value = target_of(decision)
        scope = self.one_of(decision.get("event"), decision.get("event"), None, *EVENTS)
        ends = self.one_of(None, None, "pin", "veto", "veto", "freeze")
        self.decide("clear", {"event": scope, "ends": ends} | {kind: value})

    def freeze(self):
        chosen, whole = self.one_of(*self.entries), self.one_of(True, False, False)
        for entry in [one for one in self.entries if one["event"] == chosen["event"]] if whole else [chosen]:
            keeps = {name: entry[name] for name in ("threads", "subjects")}
            keeps["sentences"] = [[one["id"], one["thread"]] for one in entry["sentences"]]
            keeps["comments"] = [[one["id"], one["sentence_id"]] for one in entry["comments"]]
            self.decide("freeze", {"event": entry["event"], "day": entry["day"], "keeps": keeps})
        if whole:
            self.decide("freeze", {"event": chosen["event"]})

    def redefine(self):
        old = self.oracle.newest("event", self.one_of(*EVENTS))
        change = self.one_of(
            *({"comments": mode} for mode in ("picked", "picked", "off", "auto")),
            *[{"archived": not old.get("archived")}] * 3,
            {"title": self._event_title()},
            {"keywords": None if "keywords" in old else ["Shipping"]},
        )
        self.send(**old | change)


seeds = st.integers(0, 2**32)


class Machine(RuleBasedStateMachine):
    """Hypothesis draws the steps, and a seed for each one's details.

    A ban is followed at once by some of what might undo it, since chance alone seldom brings the two together.
    """

    def __init__(self, driver):
        super().__init__()
        self.driver, self.oracle = driver, Oracle()
        self.room = Newsroom(self.oracle)

    def draw(self, seed):
        """Hypothesis repeats its values, so a seed is mixed with those before it."""
        self.room.rng.seed(seed + self.room.rng.getrandbits(32))
        return self.room

    def follow_with(self, *attempts):
        for _ in range(self.room.one_of(1, 2)):
            self.check()
            self.room.one_of(*attempts)()
        self.check()

    @initialize(seed=seeds)
    def open(self, seed):
        self.draw(seed).open()
        self.check()

    @rule(seed=seeds)
    def news(self, seed):
        room = self.draw(seed)
        for _ in range(3):
            room.one_of(room.article, room.wire_copy, room.comment, room.comment)()
        self.check()

    @rule(seed=seeds)
    def copies(self, seed):
        room = self.draw(seed)
        for kind in ("article", "comment"):
            room.one_of(room.revise, room.revise, room.redeliver, room.lift)(kind, room.any_item(kind))
        self.check()

    @rule(seed=seeds)
    def removal_of_article(self, seed):
        self.remove(self.draw(seed), "article")

    @rule(seed=seeds)
    def removal_of_comment(self, seed):
        self.remove(self.draw(seed), "comment")

    def remove(self, room, kind):
        is_early = room.rng.random() < 0.15
        name = room.next_id(kind) if is_early else room.any_item(kind)
        room.notice(kind, name, room.one_of(*HIDING[kind] * 3, FINAL[kind]))
        if is_early:
            getattr(room, kind)()
        ways = room.redeliver, room.redeliver, room.revise, room.lift
        self.follow_with(lambda: room.one_of(*ways)(kind, name))

    @rule(seed=seeds)
    def embargo(self, seed):
        room = self.draw(seed)
        room.embargo(name := room.any_item("article"))
        self.follow_with(lambda: room.one_of(room.redeliver, room.revise, room.lift)("article", name), self.pass_time)

    @rule(seed=seeds)
    def ban_of_article(self, seed):
        room = self.draw(seed)
        target = room.target("article")
        name = target["article"]
        changes = [
            lambda: room.wire_copy(name),
            lambda: room.revise("article", name),
            lambda: room.notice("article", name, "canceled"),
        ]
        for change in changes:
            if room.rng.random() < 0.3:
                change()
        ban = room.decide(room.one_of("veto", "veto", "erase"), target)
        self.follow_with(*changes, changes[0], lambda: room.clear(ban))

    @rule(seed=seeds)
    def ban_of_sentence(self, seed):
        self.ban(self.draw(seed), "sentence")

    @rule(seed=seeds)
    def ban_of_phrase(self, seed):
        self.ban(self.draw(seed), "phrase")

    @rule(seed=seeds)
    def other_ban(self, seed):
        room = self.draw(seed)
        self.ban(room, room.one_of("comment", "comment", "author", "author", "day", "event"))

    def ban(self, room, kind):
        target, may_erase = room.target(kind), kind in ("comment", "author")
        ban = room.decide(room.one_of("veto", "veto", "erase") if may_erase else "veto", target)
        self.follow_with(lambda: room.clear(ban), lambda: room.clear(ban), lambda: room.decide("pin", target))

    @rule(seed=seeds)
    def desk(self, seed):
        room = self.draw(seed)
        if room.entries and room.rng.random() < 0.5:
            room.freeze()
        else:
            room.decide("pin", room.target(room.one_of("sentence", "comment", "article", "author", "phrase")))
        self.follow_with(room.redefine, lambda: room.clear(room.one_of(*self.oracle.decisions)))

    @rule(seed=seeds)
    def definition(self, seed):
        self.draw(seed).redefine()
        self.check()

    @rule(seed=seeds)
    def clock(self, seed):
        self.draw(seed)
        self.pass_time()
        self.check()

    @rule()
    def restart(self):
        self.driver.restart()
        self.check()

    def pass_time(self):
        self.room.hours += self.room.one_of(1, 13, 30, 240)

    def check(self):
        room = self.room
        self.oracle.now = at(room.hours)
        note(f"    checked at {self.oracle.now}")
        self.driver.add(room.unsent)
        self.driver.advance(START + timedelta(hours=room.hours))
        outputs, verdicts = self.driver.outputs(), {event: Verdict(self.oracle, event) for event in EVENTS}
        room.unsent, room.entries = [], [orjson.loads(one.text) for one in sorted(outputs) if one.kind == "entry"]
        check_nothing_banned_is_shown(outputs, verdicts)
        self.check_more(outputs, verdicts)

    def check_more(self, outputs, verdicts):
        check_allowed_text_is_shown(self.room.entries, verdicts, self.driver.sealed_days())


class ReviewMachine(Machine):
    """One event is under review, and editors move sentences in both. Readers get no text that was not approved."""

    def __init__(self, driver):
        super().__init__(driver)
        self.drafts, self.approved = [], {}
        self.room.defaults = {"fire": {"review": True}}

    @initialize(seed=seeds)
    def open(self, seed):
        super().open(seed)
        self.approvals(seed)

    @rule(seed=seeds)
    def approvals(self, seed):
        room, drafts = self.draw(seed), self.drafts
        if is_late := room.rng.random() < 0.3:  # the day changes while the editor reads it
            room.revise("article", room.any_item("article"))
            self.check()
        for draft in drafts:
            self.approved[draft["day"]] = markers_in(orjson.dumps(draft).decode())
            record = approval(TypeAdapter(Entry).validate_python(draft))
            room.unsent.append(orjson.loads(dump_record(record)))
        self.check()
        shown = [one for one in room.entries if one["event"] == "fire"]
        assert is_late or all(draft in shown for draft in drafts if draft["sentences"])

    @rule(seed=seeds)
    def edits(self, seed):
        room = self.draw(seed)
        if entries := [one for one in (*room.entries, *self.drafts) if one["sentences"]]:
            entry = room.one_of(*entries)
            sentence, day = room.one_of(*entry["sentences"]), at(24 * room.rng.randrange(4))[:10]
            changes = room.one_of(
                *[{"part": "sentence", "id": sentence["id"], "article": sentence["article_id"], "day": day}] * 2,
                {"part": "order", "day": entry["day"], "sentences": [one["id"] for one in entry["sentences"][::-1]]},
                {"part": "headline", "day": day, "text": "The desk's headline", "article": sentence["article_id"]},
                {"part": "thread", "id": sentence["thread"], "into": "another"},
            )
            room.unsent.append({"type": "edit", "event": entry["event"]} | changes)
        self.check()

    def check_more(self, outputs, verdicts):
        notes = [orjson.loads(one.text) for one in sorted(outputs) if one.kind == "notes"]
        self.drafts = [one["draft"] for one in notes if one["draft"]]
        for entry in (one for one in outputs if (one.kind, one.event) == ("entry", "fire")):
            assert entry.day in self.approved and markers_in(entry.text) <= self.approved[entry.day]


def check_nothing_banned_is_shown(outputs, verdicts):
    to_desk = {event: verdict.allowed(to_readers=False) for event, verdict in verdicts.items()}
    to_readers = {event: verdict.allowed(to_readers=True) for event, verdict in verdicts.items()}
    to_readers[None] = set().union(*to_readers.values())
    for output in outputs:
        banned = markers_in(output.text) - (to_desk if output.kind == "notes" else to_readers)[output.event]
        assert not banned, f"{sorted(banned)} in {output}"
        assert not (output.day and verdicts[output.event].hides(output.day)), f"a vetoed day: {output}"


def check_allowed_text_is_shown(entries, verdicts, sealed):
    """Late news need not reach a sealed day, but a pin must."""
    for event, verdict in verdicts.items():
        own = [entry for entry in entries if entry["event"] == event]
        empty = verdict.days_with_news() - {entry["day"] for entry in own if entry["sentences"]}
        empty -= {day for name, day in sealed if name == event}
        assert not empty, f"{event} has no summary of {sorted(empty)}"
        missing = verdict.pinned_texts() - {
            one["text"] for entry in own for one in entry["sentences"] + entry["comments"]
        }
        assert not missing, f"{event} lacks the pinned {sorted(missing)}"


@pytest.mark.usefixtures("lasting_caches")
@pytest.mark.parametrize("driver", [EngineDriver, WorkerDriver])
@pytest.mark.parametrize(("machine", "runs"), [(Machine, RUNS), (ReviewMachine, RUNS // 2)])
def test_banned_text_stays_out_and_allowed_text_is_shown(driver, machine, runs, monkeypatch):
    hurry(monkeypatch)
    limits = settings(
        max_examples=runs,
        stateful_step_count=12,
        derandomize=True,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.generate, *([Phase.shrink] if "SHRINK" in os.environ else [])],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: machine(driver()), settings=limits)
