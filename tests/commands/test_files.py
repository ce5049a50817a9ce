"""build, score and demo, as a user runs them."""

import os
import subprocess

import orjson

from socialtl.records import dump_record
from tests.engine.newsroom import Feed, article, as_bytes, at, build, comment, decision, event, notice
from tests.workers import COMMAND, json_lines

WRECK = "Divers found a second wreck beneath the ferry terminal."


def socialtl(*arguments, **variables):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, env=os.environ | variables, input=b"")


def saved(folder, records, extra=b""):
    path = folder / "records.jsonl"
    path.write_bytes(b"".join(dump_record(record) + b"\n" for record in records) + extra)
    return path


def test_build_on_several_cores_with_any_hash_seed_equals_the_library(tmp_path):
    records = [event(keywords=["the"]), *Feed(5, articles=80, comments=200, days=30).records(400)]
    expected = build(records)
    assert len(expected) > 16
    assert socialtl("build", saved(tmp_path, records), PYTHONHASHSEED="7").stdout == as_bytes(expected)


def test_a_bad_record_is_reported_and_the_rest_is_built(tmp_path):
    french = article("fr", "Le port est fermé.", language="fr")
    done = socialtl("build", saved(tmp_path, [article("a", WRECK), french], b'{"id": "b"}\n'), "--event", "fire")
    assert done.returncode == 1
    assert all(part in done.stderr for part in (b"records.jsonl", b"3", b"needs `text`", b"another language"))
    assert [entry["sentences"][0]["text"] for entry in json_lines(done)] == [WRECK]


def test_a_wrong_call_exits_with_2(tmp_path):
    done = socialtl("build", saved(tmp_path, [article("a", WRECK)]), "--variant", "best")
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_score_leaves_out_what_may_not_be_shown(tmp_path):
    records = [
        article("a", f"{WRECK} The vetoed remark was made on the quay."),
        article("killed", WRECK),
        article("held", WRECK, embargoed=at(100)),
        comment("c", "A fine report on the wreck.", article_id="a"),
        comment("on-killed", "A fine report on the wreck.", article_id="killed"),
        article("future", WRECK, 100),
        *(article(name, "Inspectors found petrol cans behind the grain silo.") for name in ("vetoed", "its-copy")),
        decision("veto", article="vetoed"),
        notice("article", "killed", "canceled"),
        decision("veto", phrase="vetoed remark"),
    ]
    sentence, remark = json_lines(socialtl("score", saved(tmp_path, records), "--now", at(50)))
    assert sentence | {"score": 0} == {"type": "sentence", "article_id": "a", "index": 0, "text": WRECK, "score": 0}
    assert remark | {"score": 0} == {"type": "comment", "id": "c", "article_id": "a", "score": 0}


def test_the_demo_grows_a_timeline_and_ends():
    done = socialtl("demo")
    final = {entry["day"]: entry for entry in json_lines(done)}
    assert b"invented" in done.stderr
    assert len(final) >= 10
    assert any(one["correction"] for entry in final.values() for one in entry["sentences"])
    assert b'"ledger-arrest"' not in orjson.dumps(final)


def test_help_loads_no_heavy_library():
    imported = socialtl("--help", PYTHONPROFILEIMPORTTIME="1").stderr.decode().split()
    assert "typer" in imported
    assert not {"numpy", "pydantic", "spacy", "faust", "kafka", "aiohttp"} & set(imported)
