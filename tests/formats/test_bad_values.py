"""One value that JSON does not allow costs only the record that holds it."""

import json

import pytest
from hypothesis import given, settings, strategies as st

from socialtl.errors import BadRecordError
from socialtl.formats.read.messages import Gap, decode_message, message_values
from socialtl.records import Decision, Notice
from tests.formats.reading import column, faults, usable

BAD = {
    "half an emoji": rb'"secret \ud83d"',
    "the other half": rb'"\ude00 secret"',
    "NaN": b"NaN",
    "infinity": b"-Infinity",
    "huge": b"9" * 5_000,
    "bytes": b'"secret \xff\xc3"',
    "escape": rb'"secret \x"',
    "tab": b'"secret\ttext"',
    "deep": b"[" * 100_000 + b"]" * 100_000,
    "deep objects": b'{"a":' * 2_000 + b"1" + b"}" * 2_000,
}
LAYOUTS = {
    "array": lambda items: b"[%b]" % b",".join(items),
    "array by lines": lambda items: b"\xef\xbb\xbf[\r\n%b\r\n]\r\n" % b",\r\n".join(items),
    "indented": lambda items: b"[\n%b\n]" % b",\n".join(b"  {\n    %b\n  }" % item[1:-1] for item in items),
    "lines": b"\n".join,
}
each_bad_value = pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


def story(name, more=b""):
    return rb'{"id": "%b", "published": "2024-03-04", "title": "Dam [opens], \"{at last}\\"%b}' % (name, more)


def decoded(payload, kind="article"):
    return [one for one in decode_message(payload, kind) if not isinstance(one, Gap)]


@each_layout
@each_bad_value
def test_the_records_around_a_bad_value_are_used(bad, layout):
    payload = layout([story(b"a"), story(b"b", b', "text": ' + bad), b'{"id": "c", "status": "canceled"}'])
    first, error, last = decoded(payload)
    assert (first.id, last.id) == ("a", "c")
    assert str(error).startswith("text: not JSON") and "secret" not in str(error)
    assert column(usable(payload), "id") == ["a", "c"]
    assert len(faults(payload)) == 1


@each_layout
@each_bad_value
@pytest.mark.parametrize("copies", [1, 2])
def test_a_takedown_gets_through_its_own_bad_value(bad, layout, copies):
    payload = layout([story(b"b", b', "text": %b, "status": "Withheld", "version": 3' % bad)] * copies)
    assert decoded(payload) == [Notice(type="article", id="b", status="withheld", version="3")] * copies
    assert usable(payload) == [{"type": "article", "id": "b", "status": "withheld", "version": "3"}] * copies


def test_a_wires_kill_gets_through_but_a_takedown_needs_its_id():
    kill, nameless = decoded(
        rb'[{"uri": "a", "pubstatus": "canceled", "headline": "\ud83d"}, {"id": NaN, "status": "canceled"}]'
    )
    assert (kill.id, kill.status) == ("a", "canceled")
    assert str(nameless).startswith("id: not JSON")


def test_a_decision_survives_a_bad_note_and_is_never_widened():
    kept, *refused = decoded(
        rb"""[{"action": "veto", "comment": "c", "reason": "\ud83d"},
        {"action": "erase", "event": "fire", "comment": NaN}, {"action": "veto", "event": NaN, "comment": "c"}]""",
        "control",
    )
    assert kept == Decision(action="veto", comment="c")
    assert [type(one) for one in refused] == [BadRecordError] * 2


@pytest.mark.parametrize(
    "item", [b"NaN", b"", b'{"id": "x",}', b"{'id': 1}", b'{"secret words": NaN}', b"[" * 2000 + b"]" * 2000]
)
def test_an_item_that_is_no_record_keeps_its_place(item):
    first, error, last = decode_message(b"[%b,%b,%b]" % (story(b"a"), item, story(b"c")), "article")
    assert (first.id, type(error), last.id) == ("a", BadRecordError, "c")
    assert "secret" not in str(error)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_feed_loses_only_its_bad_item(indent):
    items = [{"id": title[0], "title": title, "date_published": "2024-03-04"} for title in ("Dam", "X\ud83d", "Port")]
    feed = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}, indent=indent)
    assert column(usable(feed), "title") == ["Dam", "Port"]
    [(_, cause)] = faults(feed)
    assert cause.startswith("title: not JSON")


@pytest.mark.parametrize(
    ("shape", "index"),
    [
        (b"oops\n\n  \r\n%b\n", 1),
        (b'{"id": "cut\n[1]\n%b', 2),
        (b'[\n{"id": NaN},\n\n%b\n]', 2),
        (b'[\n{\n"id": NaN\n},\n%b\n]', 4),
        (b'[\n%b\n,{"id": NaN}\n]', 1),
        (b"\0\0\0\0\n%b", 1),
    ],
)
def test_a_record_alone_on_a_line_has_that_lines_index(shape, index):
    results = decode_message(shape % story(b"a"), "article")
    assert [place for place, one in enumerate(results) if not isinstance(one, BadRecordError)] == [index]


TRICKY = st.text('a,:"\\[]{}\n é')
VALUES = st.recursive(
    TRICKY | st.integers(-9, 9), lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner), max_leaves=8
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(VALUES, max_size=4), st.sampled_from([None, 1]))
def test_an_array_is_parted_where_a_parser_would_part_it(values, indent):
    found = message_values(json.dumps([float("nan"), *values], indent=indent).encode())
    assert [one for one in found if not isinstance(one, Gap)][1:] == values
