"""Editors' decisions, through the commands."""

import random
from dataclasses import replace

from kafka.admin import ConfigResource, ConfigResourceType

from stream.kafka.clients import open_admin
from stream.kafka.publisher import Publisher
from stream.storage.records import definitions
from tests import workers
from tests.engine.newsroom import article, comment, decision, event, news, notice, opinion, texts
from tests.workers import eventually, json_lines


def tell_story(live, name):
    rng = random.Random(name)
    sentences = [news(rng).replace(" on Monday", "").replace(" on Wednesday", "") for _ in range(16)]
    articles = [article(f"{name}{n}", " ".join(sentences[2 * n : 2 * n + 2]), events=[name]) for n in range(8)]
    remarks = [
        comment(f"{name}-c{n}", opinion(rng), article_id=f"{name}0", author=f"{name.title()} Reader{n}")
        for n in range(12)
    ]
    live.send(articles + remarks)
    return entry_of(live, name), sentences


def entry_of(live, name):
    return next((entry for entry in live.settle() if entry.event == name), None)


def test_pin_veto_and_clear_with_their_record(live):
    entry, sentences = tell_story(live, "pins")
    first, left_out = entry.sentences[0], next(text for text in sentences if text not in texts([entry]))
    live.run("decide", "veto", "--event", "pins", "--sentence", first.id, "--by", "Noor", "--reason", "legal")
    live.run("decide", "pin", "--event", "pins", "--sentence", left_out)
    live.run("decide", "pin", "--event", "pins", "--comment", "no-such-comment")
    decided = texts([entry_of(live, "pins")])
    assert first.text not in decided
    assert left_out in decided
    live.run("decide", "clear", "--event", "pins", "--sentence", first.id)
    live.run("decide", "clear", "--event", "pins", "--sentence", left_out)
    assert entry_of(live, "pins") == entry
    veto, *_ = listed = json_lines(live.run("decisions", "--event", "pins"))
    assert (veto["by"], veto["reason"], veto["in_force"]) == ("Noor", "legal", False)
    assert [one["comment"] for one in listed if one["in_force"] and not one["matches"]] == ["no-such-comment"]


def test_a_frozen_event_changes_for_a_removal_and_nothing_else(live):
    entry, _ = tell_story(live, "ice")
    live.run("decide", "freeze", "--event", "ice")
    big_news = "A tanker exploded at the fuel depot and killed nine people, the Coast Guard said."
    next_day = "Divers found a second wreck beneath the ferry terminal."
    live.send([article("ice-late", big_news, 11, events=["ice"]), article("ice-next", next_day, 35, events=["ice"])])
    assert [one for one in live.settle() if one.event == "ice"] == [entry]
    live.send([notice("comment", entry.comments[0].id, "rejected")])
    assert entry_of(live, "ice") == replace(entry, comments=entry.comments[1:]).with_digest()
    live.run("decide", "clear", "--event", "ice")
    assert next_day in texts(one for one in live.settle() if one.event == "ice")


def test_an_empty_option_does_not_make_the_whole_event_the_target(live):
    assert b"comment: is empty" in live.run("decide", "veto", "--event", "pins", "--comment", "", status=2).stderr


def test_a_decision_says_what_it_matched_and_a_mistyped_event_is_refused(live):
    entry, _ = tell_story(live, "slips")
    remark = entry.comments[0]
    assert b"Is it `slips`?" in live.run("decide", "veto", "--event", "silps", "--comment", remark.id, status=2).stderr
    assert b"matches nothing so far" in live.run("decide", "veto", "--event", "slips", "--phrase", "zeppelin").stderr
    said = live.run("decide", "veto", "--comment", remark.id).stderr.decode()
    assert "matches 1 comment" in said
    assert f"slips/2024-03-11: {remark.text[:60]}" in said
    cleared = live.run("decide", "clear", "--event", "slips", "--comment", remark.id).stderr
    assert b"does not end the veto in all events" in cleared
    live.send([decision("veto", event="silps", article="slips0")])
    assert remark.text not in texts([entry_of(live, "slips")])
    unmatched = json_lines(live.run("decisions", "--unmatched"))
    assert {"silps", "slips"} <= {one.get("event") for one in unmatched}


def test_no_variable_narrows_a_decision_or_says_yes(live, monkeypatch):
    exported = {"SOCIALTL_EVENT": "pins", "SOCIALTL_DAY": "2024-03-11", "SOCIALTL_YES": "1"}
    monkeypatch.setattr(workers, "environment", lambda config, usual=workers.environment: usual(config) | exported)
    [veto] = json_lines(live.run("decide", "veto", "--phrase", "Jane Roe"))
    assert veto.keys().isdisjoint({"event", "day"})
    assert not live.run("decide", "erase", "--comment", "anyone", stdin=b"n\n", status=1).stdout.strip()


def test_publish_changes_only_what_is_given_of_a_stored_definition(live, tmp_path):
    stored = event(
        "kept", title="Kept", timezone="Asia/Tokyo", comments="off", seeds=["Gulls left."], updated="2024-03-11"
    )
    live.send([stored])
    live.run("publish", "--event", "kept", "--keywords", "gulls")
    assert replace(definitions(live.storage)["kept"], updated=stored.updated) == replace(stored, keywords=("gulls",))
    (tmp_path / "events.toml").write_text(
        '[[event]]\nid = "kept"\ncomments = "auto"\nkeywords = []\nupdated = 2199-01-01'
    )
    live.run("publish", "--events", tmp_path / "events.toml")
    assert replace(definitions(live.storage)["kept"], updated=stored.updated) == replace(stored, comments="auto")


def test_erasure_asks_first_then_leaves_every_topic_but_the_input_and_a_restart_recovers(live):
    entry, _ = tell_story(live, "lethe")
    gone, config = entry.comments[0], live.config
    with Publisher(config) as publisher:  # many revisions, so that compaction leaves long gaps to recover over
        for votes in range(200):
            publisher.send([comment("lethe-busy", "Same here.", article_id="lethe1", upvotes=votes)])
    live.send([event("lethe", archived=True)])  # which seals its day
    entry = entry_of(live, "lethe")
    assert any(gone.text.encode() in one.value for one in live.messages(config.output("seals")))
    live.send([event("lethe")])
    declined = live.run("decide", "erase", "--author", gone.author, stdin=b"n\n", status=1)
    assert gone.id.encode() in declined.stderr
    assert entry_of(live, "lethe") == entry
    live.run("decide", "erase", "--author-of", gone.id, stdin=b"y\n")
    entry = entry_of(live, "lethe")
    assert gone.text not in texts([entry])
    compacted = [
        config.output("timeline"),
        config.output("desk"),
        config.output("seals"),
        config.internal("items-changelog"),
        config.internal("routes-changelog"),
    ]
    with open_admin(config) as admin:
        hurry = {"segment.ms": "100", "max.compaction.lag.ms": "100"}
        admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, dict(hurry)) for topic in compacted])
    others = [
        config.internal("by-article"),
        config.internal("by-event"),
        config.output("scores"),
        config.input_topic("control"),
    ]
    traces = gone.text.encode(), f'{gone.author}"'.encode()

    def is_forgotten():
        return not any(trace in (one.value or b"") for one in live.messages(*compacted, *others) for trace in traces)

    eventually(is_forgotten)
    for command in ("replay", "export"):
        printed = live.run(command).stdout
        assert entry.comments[0].text.encode() in printed
        assert not any(trace in printed for trace in traces)
    assert live.workers[0].stop() == 0
    live.start().wait_until_it_says("caught up", 3)
    live.send([article("lethe-next", "Divers found a second wreck beneath the ferry terminal.", 60, events=["lethe"])])
    assert [one.day.day for one in live.settle() if one.event == "lethe"] == [11, 13]
    assert is_forgotten()
