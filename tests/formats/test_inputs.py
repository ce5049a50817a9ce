import itertools
import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from typer import Exit

from socialtl.errors import UsageError
from socialtl.records import Comment, Event
from stream.cli.inputs import Inputs
from tests.formats.reading import disqus, item, rss

ARTICLE = '{"id": "cms-7", "published": "2024-03-13", "title": "Dam opens"}\n'
COMMENT = '{"id": "c", "published": "2024-03-13", "text": "Good."}\n'
DEFINITION = '[[event]]\nid = "dam"\nkeywords = ["dam"]\n'


@pytest.fixture
def write(tmp_path):
    def file(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return file


def summary(inputs, **how):
    return [
        (record.id, record.keywords, record.timezone) if isinstance(record, Event) else (record.id, record.events)
        for record in inputs.records(**how)
    ]


def test_with_no_options_everything_is_one_story(write, capsys):
    inputs = Inputs([write("a", ARTICLE)], comments=[write("c", COMMENT)])
    assert summary(inputs) == [("story", (), "UTC"), ("cms-7", ("story",)), ("c", ("story",))]
    assert "`story`, with days in UTC" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "built", "published"),
    [
        ({"event": "dam"}, [("dam", (), "UTC"), ("cms-7", ("dam",))], [("cms-7", ("dam",))]),
        ({"event": "dam", "timezone": "Asia/Tokyo"}, [("dam", (), "Asia/Tokyo"), ("cms-7", ("dam",))], None),
        ({"keywords": "dam, sluice gate,"}, [("story", ("dam", "sluice gate"), "UTC"), ("cms-7", ())], None),
    ],
)
def test_publish_gives_the_same_event_but_an_id_alone_defines_nothing(write, options, built, published):
    inputs = Inputs([write("a", ARTICLE)], **options)
    assert summary(inputs) == built
    assert summary(inputs, for_publish=True) == (published or built)


def test_a_definition_anywhere_stops_the_tagging(write):
    article, definition = write("a", ARTICLE), write("e", DEFINITION)
    expected = [("dam", ("dam",), "UTC"), ("cms-7", ())]
    assert summary(Inputs([article], events=[definition])) == expected
    assert summary(Inputs([article], events=[definition], event="dam")) == expected
    assert summary(Inputs([article, definition])) == expected[::-1]


def test_the_clock_is_in_the_events_zone():
    assert Inputs(now="2024-03-13 09:00", timezone="Asia/Tokyo").clock() == datetime(2024, 3, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    "options",
    [
        {"now": "03/04/2024"},
        {"timezone": "Mars"},
        {"event": "a/b"},
        {"keywords": ","},
        {"encoding": "hex"},
        {"comments": ["no"]},
    ],
)
def test_a_wrong_call_stops_before_any_record(write, options):
    with pytest.raises(UsageError):
        next(Inputs([write("a", ARTICLE)], **options).records())


@pytest.mark.parametrize(
    ("article", "its_id"),
    [(rss(item(more="<link>https://post.example/dam</link>")), "post.example:417"), (ARTICLE, "cms-7")],
    ids=["by address", "by the newsroom's id"],
)
def test_comments_find_their_article_in_any_order(write, article, its_id):
    removal = '{"type": "comment", "id": "disqus:1", "status": "rejected"}'
    files = [write("a", article), write("d", disqus("")), write("r", removal)]
    for order in itertools.permutations(files):
        found = list(Inputs(list(order), keywords="dam").records())[1:]
        assert [record.article_id for record in found if isinstance(record, Comment)] == [its_id]
        assert ["adr"[["Article", "Comment", "Notice"].index(type(r).__name__)] for r in found] == [
            p.name for p in order
        ]


def test_a_feeds_own_id_finds_its_item_unless_two_feeds_use_it(write):
    def article_ids(files, **options):
        return [record.article_id for record in Inputs(files, **options).records() if isinstance(record, Comment)]

    feed, other = write("a", rss(item("417"))), write("b", rss(item("417"), link="https://other.example"))
    table = write("c", "id,article_id,published,text\n1,417,2024-03-13,Good.\n")
    export = write("d", disqus("", thread="<id>417</id><link>https://post.example/moved</link>"))
    assert article_ids([feed], comments=[table]) == ["post.example:417"]
    assert article_ids([table, export, feed]) == ["post.example:417"] * 2
    assert article_ids([feed, table, other]) == ["417"]


def test_comments_that_name_no_article_can_be_given_one(write):
    inputs = Inputs(comments=[write("c", COMMENT)], comments_on="cms-7")
    assert list(inputs.records())[-1].article_id == "cms-7"


def test_a_folder(write, tmp_path, capsys):
    for name, text in {"x/a.JSONL": ARTICLE, "x/comments.jsonl": COMMENT, "notes.md": "Hi", ".git/a.json": "{"}.items():
        write(name, text)
    inputs = Inputs([tmp_path])
    assert [record.type for record in inputs.records(implied_event=False)] == ["article", "comment"]
    assert "notes.md: skipped" in capsys.readouterr().err
    inputs.finish()


def test_a_bad_record_is_reported_and_the_rest_is_kept(write, capsys):
    inputs = Inputs([path := write("a", ARTICLE + '{"id": "b", "title": "Secret"}\n' + ARTICLE)])
    assert len(list(inputs.records(implied_event=False))) == 2
    assert capsys.readouterr().err == f"{path}:2: published: Field required\n"
    with pytest.raises(Exit) as stop:
        inputs.finish()
    assert stop.value.exit_code == 1


def test_convert_reads_standard_input_and_its_own_output():
    def convert(text, *arguments):
        command = [sys.executable, "-m", "stream.cli", "convert", *arguments]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=False)

    first = convert(rss(item()))
    assert (first.returncode, json.loads(first.stdout)["id"]) == (0, "post.example:417")
    assert convert(first.stdout, "-").stdout == first.stdout
    assert convert("").returncode == 2
