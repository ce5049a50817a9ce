"""A worker with other settings and another model takes over the topics that release 0.1 wrote.

The tests share a worker. Each changes days of its own, so they can run in any order.
"""

from collections import Counter
from uuid import uuid4

import orjson
import pytest

from socialtl import parse_record
from socialtl.engine.store.journal import read_versions, to_bytes
from socialtl.records import Version
from stream.kafka.clients import open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from stream.kafka.topics.setup import ensure_all
from stream.kafka.upgrade import prepare_group
from tests.stream.deployment import Deployment
from tests.topics import read_input
from tests.upgrade import snapshot, story
from tests.workers import json_lines

OPTIONS = ("--words", 30, "--model", snapshot.MODEL)


class Newsroom(Deployment):
    def __init__(self, broker, folder):
        prefix = f"t{uuid4().hex[:8]}"
        super().__init__(KafkaConfig(broker=broker.address, prefix=prefix, partitions=snapshot.PARTITIONS), folder)

    def start_and_catch_up(self):
        self.start(*OPTIONS).wait_until_it_says("caught up", snapshot.PARTITIONS)

    def revisions(self):
        self.settle()
        return [(one.key.decode(), one.value) for one in self.messages(self.config.output("timeline"))]

    def published(self):
        return {key: value for key, value in dict(self.revisions()).items() if value}

    def changed_by(self, *steps):
        """The entries that records or commands change, as text by key. A withdrawn one is empty."""
        before = self.published()
        for step in steps:
            if isinstance(step, dict):
                self.send([parse_record(step)])
            else:
                self.run(*step)
        after = self.published()
        return {key: after.get(key, b"").decode() for key in before | after if before.get(key) != after.get(key)}


@pytest.fixture(scope="module", params=["whole", "expired"])
def upgraded(request, broker, tmp_path_factory):
    with Newsroom(broker, tmp_path_factory.mktemp("upgrade")) as newsroom:
        config = newsroom.config
        snapshot.restore(config.broker, config.prefix)
        if request.param == "expired":
            snapshot.expire(config.broker, config.input_topic("article"), config.input_topic("comment"))
        newsroom.start_and_catch_up()
        newsroom.first_revisions = newsroom.revisions()
        newsroom.first_decisions = json_lines(newsroom.run("decisions"))
        yield newsroom


def stored(name):
    return next(one for one in story.ARTICLES + story.COMMENTS if one["id"] == name)


def texts_in(entry):
    fields = orjson.loads(entry)
    return {one["text"] for one in fields["sentences"] + fields["comments"]}


def texts_before(key):
    return texts_in(snapshot.stored_entries()[key])


def test_every_entry_stays_byte_for_byte_and_no_subscriber_sees_another(upgraded):
    entries = snapshot.stored_entries()
    assert {key: value for key, value in dict(upgraded.first_revisions).items() if value} == entries
    partitions = snapshot.load()["topics"][".timeline"]["partitions"]
    written = Counter((key, value and value.encode()) for one in partitions for _, key, value, _ in one["messages"])
    assert all(value == entries.get(key) for key, value in Counter(upgraded.first_revisions) - written)


def test_every_decision_is_listed_as_the_release_listed_it(upgraded):
    released = snapshot.load()["decisions"]
    assert len(upgraded.first_decisions) == len(released) == len(story.DECISIONS) + 1
    for listed, before in zip(upgraded.first_decisions, released, strict=True):
        names = before.keys() - {"matches"}
        assert without_nulls({name: listed.get(name) for name in names}) == without_nulls({n: before[n] for n in names})


def without_nulls(value):
    """A null is an absent field."""
    if isinstance(value, dict):
        return {name: without_nulls(one) for name, one in value.items() if one is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_a_new_day_appears_under_the_new_settings_with_the_comment_that_waited(upgraded):
    news = [
        "Divers found a second wreck beneath the ferry terminal, the Coast Guard said.",
        "Salvage crews pumped diesel from the wreck near the ferry terminal into a waiting barge.",
        "Historians believe that the wreck beneath the ferry terminal sank in a winter storm.",
    ]
    changed = upgraded.changed_by(story.article("fire-wreck", 18, *news))
    assert changed.keys() == {"fire/2024-03-18"}
    shown = texts_in(changed["fire/2024-03-18"])
    assert story.WAITING in shown
    assert 0 < sum(len(text.split()) for text in news if text in shown) <= 30


def test_the_old_bans_hold_against_new_input(upgraded):
    remark = "The ferry terminal is busy again, and I am pleased that the crossings to Tern Island have resumed."
    assert not upgraded.changed_by(
        stored("bridge-bus") | {"status": "usable", "updated": "2024-03-20"},
        stored("c-rejected"),
        story.comment("c-erased-2", "fire-ferries", 16, "Casimir", remark),
        story.article("bridge-forgery-late", 20, story.OF_VETOED_ARTICLE),
        story.article("fire-charge", 20, "Prosecutors charged Tobias Wrenfield with fraud over the warehouse fire."),
        story.article("fire-rain", 12, "Heavy rain washed the ash from the roofs around the harbour."),
        story.article("rumour-denial", 20, "Mayor Ines Calder denied any plan to sell the fish market."),
    )


@pytest.mark.parametrize(
    ("name", "key", "text"),
    [("fire-arrest", "fire/2024-03-13", story.TO_TAKE_DOWN), ("regatta-protest", "regatta/2024-03-12", story.ARCHIVED)],
    ids=["followed", "archived"],
)
def test_a_takedown_reaches_an_old_day(upgraded, name, key, text):
    changed = upgraded.changed_by({"type": "article", "id": name, "status": "canceled"})
    assert changed.keys() == {key}
    assert texts_in(changed[key]) == texts_before(key) - {text} != texts_before(key)


def test_a_correction_reaches_an_old_day(upgraded):
    corrected = story.TO_CORRECT.replace("14", "41")
    changed = upgraded.changed_by(stored("bridge-cracks") | {"text": corrected, "updated": "2024-04-02"})
    assert changed.keys() == {"bridge/2024-03-11"}
    assert texts_in(changed["bridge/2024-03-11"]) == {corrected}


def test_a_sentence_that_was_left_out_can_be_pinned(upgraded):
    changed = upgraded.changed_by(["decide", "pin", "--event", "fire", "--sentence", story.LEFT_OUT])
    assert changed.keys() == {"fire/2024-03-11"}
    assert texts_in(changed["fire/2024-03-11"]) >= {story.LEFT_OUT, story.PINNED}


def test_old_vetoes_can_be_cleared(upgraded):
    changed = upgraded.changed_by(
        ["decide", "clear", "--event", "fire", "--sentence", story.VETOED],
        ["decide", "clear", "--event", "fire", "--day", "2024-03-15"],
    )
    assert {key: texts_in(entry) for key, entry in changed.items()} == {
        "fire/2024-03-14": texts_before("fire/2024-03-14") | {story.VETOED},
        "fire/2024-03-15": {story.ON_VETOED_DAY},
    }


def test_a_withheld_article_is_lifted_by_a_notice_and_not_by_its_redelivery(upgraded):
    assert not upgraded.changed_by(stored("bridge-resignation"))
    changed = upgraded.changed_by({"type": "article", "id": "bridge-resignation", "status": "usable"})
    assert changed.keys() == {"bridge/2024-03-13"}
    assert texts_in(changed["bridge/2024-03-13"]) == texts_before("bridge/2024-03-13") | {story.WITHHELD}


def test_an_edit_that_leaves_out_the_article_removes_a_comments_old_text(upgraded):
    edit = stored("c-to-edit") | {"text": "I have changed my mind about the pontoon.", "updated": "2024-04-02"}
    del edit["article_id"]
    changed = upgraded.changed_by(edit)
    assert changed.keys() == {"bridge/2024-03-15"}
    assert texts_before("bridge/2024-03-15") - texts_in(changed["bridge/2024-03-15"]) == {story.TO_EDIT}


def test_the_author_of_an_old_comment_can_be_erased(upgraded):
    changed = upgraded.changed_by(["decide", "erase", "--author-of", "c-odile-1", "--yes"])
    assert changed.keys() == {"fire/2024-03-16", "fire/2024-03-17"}
    for key, entry in changed.items():
        assert texts_in(entry) == texts_before(key) - set(story.BY_ODILE)
        assert "Odile" not in entry


def as_released(entries):
    """An entry from release 0.1 gains null fields when it is sent again."""
    return {key: without_nulls(orjson.loads(entry)) for key, entry in entries.items()}


def test_an_export_gives_the_same_entries_under_another_prefix(upgraded, broker, tmp_path):
    entries, exported = upgraded.published(), upgraded.run("export").stdout
    assert not [text for text in (story.CANCELED, story.BY_ERASED_AUTHOR) if text.encode() in exported]
    (tmp_path / "export.jsonl").write_bytes(exported)
    with Newsroom(broker, tmp_path) as fresh:
        fresh.run("publish", tmp_path / "export.jsonl", "--untagged")
        fresh.start_and_catch_up()
        assert as_released(fresh.published()) == as_released(entries)


def test_what_the_release_had_accepted_is_carried_over_and_what_it_never_read_is_not(broker, tmp_path):
    config = (newsroom := Newsroom(broker, tmp_path)).config
    snapshot.restore(config.broker, config.prefix)
    queued = Version(parse_record({"id": "queued", "status": "withheld"}), 1)
    with Publisher(config) as publisher:
        publisher.send_message(config.internal("by-event"), 0, to_bytes([queued]))
    newsroom.send_raw(
        "control",
        b'{"action": "erase", "event": "fire", "comment_id": "c"}',
        b'{"id": "untyped", "status": "canceled"}',
    )
    before = read_input(config, ["control"])
    with open_admin(config) as admin:
        ensure_all(admin, config)
    prepare_group(config)
    assert [(one.action, one.event) for one in read_input(config, ["control"])[len(before) :]] == [("veto", "rumour")]
    removals = b"".join(one.value for one in newsroom.messages(config.internal("removals")))
    assert {copy.record.id for copy in read_versions(removals)} == {"queued", "untyped"}
