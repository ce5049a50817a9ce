"""docs/reference/records.md agrees with the record types, and the manual's links lead somewhere."""

import re
from dataclasses import fields
from datetime import UTC, datetime

import orjson
import pytest

from socialtl import Article, Comment, Decision, Edit, Engine, Entry, Event, parse_record
from socialtl.records import limits
from tests.operations.manual import PAGES, blocks, first_column, section
from tests.operations.story import ROOT, validator

TOPICS = {"article": "articles", "comment": "comments", "event": "control", "decision": "control"}


@pytest.mark.parametrize("shape", [Article, Comment, Event, Decision, Edit, Entry])
def test_every_field_is_described(shape):
    described = first_column(section("records", shape.__name__)) - {"html"}
    assert described == {field.name for field in fields(shape)} - {"type", "given"}


def test_the_limits_are_the_real_ones():
    stated = re.findall(r"\| ([\d,]+) \|$", section("records", "Limits"), re.M)
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]


def test_the_example_records_make_an_entry():
    values = [orjson.loads(line) for line in blocks("records", "json")[0].splitlines()]
    for value in values:
        validator(TOPICS[value["type"]]).validate(value)
    engine = Engine()
    engine.add(map(parse_record, values))
    engine.advance(datetime(2024, 5, 7, tzinfo=UTC))
    (entry,) = engine.entries()
    assert [(comment.id, comment.article_id) for comment in entry.comments] == [("17", "a1")]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for path in [*ROOT.glob("*.md"), *ROOT.glob("labels/*.md"), *PAGES]:
        for name, anchor in re.findall(r"\]\(([^():#\s]*)(?:#([^()\s]+))?\)", path.read_text()):
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{path.name}: {name}#{anchor}")
    assert not broken


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
