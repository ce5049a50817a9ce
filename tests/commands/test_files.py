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


def test_convert_loads_no_engine(tmp_path):
    done = socialtl("convert", saved(tmp_path, [article("a", WRECK)]), PYTHONPROFILEIMPORTTIME="1")
    imported = set(done.stderr.decode().split())
    assert "pydantic" in imported and not {"numpy", "kafka", "aiohttp"} & imported


def test_help_gives_a_commands_own_options_first_and_research_last():
    text = socialtl("replay", "--help").stdout.decode()
    places = [text.index(f"  {option} ") for option in ("--diff", "--words", "--broker", "--shortlist")]
    assert places == sorted(places)


def test_a_file_of_decisions_changes_nothing_but_what_it_decides(tmp_path):
    records = [article("a", WRECK, events=None), article("b", "The union called a strike.", 40, events=None)]
    (decisions := tmp_path / "decisions.json").write_bytes(dump_record(decision("veto", article="b")))
    done = socialtl("build", saved(tmp_path, records), "--events", decisions)
    assert [entry["sentences"][0]["text"] for entry in json_lines(done)] == [WRECK]


def test_in_a_folder_the_content_decides_a_files_type(tmp_path):
    files = {
        "mayor-comments-on-wreck.json": {"id": "1", "text": WRECK},
        "mayor-comments.json": {"id": "2", "title": "Wreck found"},
        "reader-comments.json": {"id": "3", "text": "Raise it."},
        "export.json": {"id": "4", "text": "Raise it.", "article_id": "1"},
    }
    for name, fields in files.items():
        (tmp_path / name).write_bytes(orjson.dumps(fields | {"published": at(10)}))
    types = {one["id"]: one["type"] for one in json_lines(socialtl("convert", tmp_path))}
    assert types == {"1": "article", "2": "article", "3": "comment", "4": "comment"}


def test_the_run_says_why_it_gives_nothing_and_when_two_items_share_an_id(tmp_path):
    records = [article("a", WRECK, source=name, embargoed="2199-01-01") for name in ("Echo", "Post")]
    done = socialtl("build", saved(tmp_path, records), "--event", "fire")
    assert (done.returncode, done.stdout) == (0, b"")
    assert all(part in done.stderr for part in (b"under embargo", b"none of its articles may", b"the id `a` too"))


def test_column_maps_a_heading(tmp_path):
    (table := tmp_path / "a.csv").write_text(f"When,Copy\n2024-03-11,{WRECK}\n")
    done = socialtl("convert", table, "--column", "published=When", "--column", "text=Copy")
    assert [one["text"] for one in json_lines(done)] == [WRECK]
    assert socialtl("convert", table, "--column", "Copy=text").returncode == 2


def test_drafts_show_held_comments_to_editors_and_nothing_else_does(tmp_path):
    text = "Everyone knows that the harbour master sank that wreck by the ferry terminal and hid it from the divers."
    path = saved(tmp_path, [event(), article("a", WRECK), comment("c", text, article_id="a", author="Ines")])
    plain, drafts = socialtl("build", path), socialtl("build", path, "--drafts")
    assert b"harbour master" not in plain.stdout + plain.stderr and b"1 of the comments are held" in plain.stderr
    (entry,) = json_lines(drafts)
    assert [(one["id"], one["text"], one["author"]) for one in entry.pop("held")] == [("c", text, "Ines")]
    assert [entry] == json_lines(plain)
    assert b"c, held for an editor: may accuse" in socialtl("build", path, "--drafts", "--format", "text").stdout
    assert socialtl("build", path, "--drafts", "--format", "html").returncode == 2
