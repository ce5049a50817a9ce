"""`socialtl explain`, through the command line."""

from dataclasses import replace

import orjson
import pytest
from typer.testing import CliRunner

from socialtl.engine.engine import Engine
from socialtl.engine.queries import tracked_articles
from socialtl.errors import SocialtlError
from socialtl.model_file import load_model
from socialtl.records import Event, dump_record
from socialtl.settings import Settings
from stream.cli.main import make_app
from tests.engine import newsroom
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY, SCHOOLS, STORY, article, comment, decide, readers

RECORDS = [
    Event(id="fire", keywords=("Kelder",)),
    article("a", f"{STORY} {SCHOOLS}"),
    article("copy", f"{STORY} {SCHOOLS}", hour=14),
    article("b", f"{CLOSURE} Divers searched Kelder harbour for a missing watchman.", day=1),
    article("killed", "Police arrested the Kelder harbour master.", status="canceled"),
    *readers(),
    comment("tip", "The sprinkler inquiry needs witnesses, so ring me on 555-201-7788."),
    replace(readers()[0], id="gone", status="rejected"),
    decide("veto", sentence=SCHOOLS),
]


@pytest.fixture
def ask(tmp_path):
    path = tmp_path / "records.jsonl"
    path.write_bytes(b"\n".join(map(dump_record, RECORDS)))

    def run(*options, command="explain"):
        result = CliRunner().invoke(make_app(), [command, str(path), *options], catch_exceptions=False)
        return [orjson.loads(line) for line in result.stdout.splitlines()]

    return run


def test_with_no_target_it_explains_exactly_what_build_shows(ask):
    shown = [one["id"] for entry in ask(command="build") for one in (*entry["sentences"], *entry["comments"])]
    explained = ask()
    assert sorted(one["id"] for one in explained) == sorted(shown)
    assert all(one["shown"] and one["features"] and one["terms"] for one in explained)


def test_a_sentence_its_wire_copy_and_its_repeat(ask):
    original, copy, repeat = ask("--sentence", CLOSURE)
    assert original["shown"]
    assert original["terms"]["coverage"] > 0
    assert (copy["shown"], copy["reason"], copy["beaten_by"]) == (False, "repeats article a", [original["id"]])
    assert (repeat["day"], repeat["reason"]) == ("2024-03-14", "an earlier entry has said it")


def test_an_article_gives_the_trackers_reason_and_each_sentence_but_no_vetoed_text(ask):
    about, *sentences = ask("--article", "a")
    assert about["shown"]
    assert about["reason"].startswith("in the event: ")
    assert [one["text"] for one in sentences] == [FIRE, CLOSURE, INQUIRY, None]
    assert "vetoed" in sentences[-1]["reason"]


def test_what_beat_a_comment(ask):
    winners = {one["id"] for one in ask("--featured", "1") if one["type"] == "comment"}
    (loser,) = ask("--featured", "1", "--comment", min({"c0", "c1"} - winners))
    assert not loser["shown"]
    assert set(loser["beaten_by"]) == winners


@pytest.mark.parametrize(
    ("target", "reason", "has_text"),
    [
        (("--comment", "tip"), "contact details", True),
        (("--comment", "gone"), "taken down", False),
        (("--article", "killed"), "taken down", False),
    ],
)
def test_what_ruled_it_out(ask, target, reason, has_text):
    (found,) = ask(*target)
    assert reason in found["reason"]
    assert (found["shown"], bool(found["text"])) == (False, has_text)


def test_no_match_is_an_error(ask):
    with pytest.raises(SocialtlError, match="nothing in any event matches"):
        ask("--comment", "unheard-of")


@pytest.mark.parametrize("target", [None, {"sentence": INQUIRY}, {"article": "a"}, {"day": "2024-03-13"}])
def test_no_subject_is_named_from_vetoed_text_or_its_wire_copy(target):
    engine = Engine(Settings())
    copies = [newsroom.article(name, INQUIRY, 60, title=INQUIRY[:-1]) for name in ("a", "wire")]
    engine.add([*copies, *([newsroom.decision("veto", **target)] if target else [])])
    engine.advance(newsroom.LATER)
    (story,) = engine.states()
    assert any(row["label"] for row in tracked_articles(story, load_model())) == (target is None)
