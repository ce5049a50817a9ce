"""Messages and keys as Schema Registry's serialisers and Kafka Connect write them."""

import json

import pytest

from socialtl.formats.read.messages import decode_message, is_null, key_id, message_values
from tests.formats.reading import column, records

STORY = b'{"id": 17, "published": 1710331200000, "title": "Dam opens"}'
SCHEMA = json.dumps({"type": "struct", "fields": [{"type": "int64", "field": "id", "default": None}] * 9}).encode()
WRAPPINGS = {
    "bare": lambda value: value,
    "prefix": lambda value: b"\0\0\1\x86\xa1" + value,
    "envelope": lambda value: b'{"schema":%b,"payload":%b}' % (SCHEMA, value),
    "payload first": lambda value: b'{\n  "payload": %b,\n  "schema": %b\n}\n' % (value, SCHEMA),
    "both, no schema": lambda value: b'\0\0\0\0{{"schema":null,"payload":%b}' % value,
}
each_wrapping = pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)


def test_a_message_holds_one_value_an_array_or_lines():
    assert list(message_values(b'{\n "a": 1\n}')) == [{"a": 1}]
    assert list(message_values(b'[{"a": 1}, 2]')) == [{"a": 1}, 2]
    first, broken, last = message_values(b'{"a": 1}\r\n{"a\n\n{"a": 3}\n')
    assert (first, last) == ({"a": 1}, {"a": 3}) and "not JSON" in str(broken)


@each_wrapping
def test_wrapping_changes_no_record(wrap):
    [story] = decode_message(wrap(STORY), "article")
    assert (story.id, story.published.year) == ("17", 2024)
    first, error, last = decode_message(wrap(b'[%b, {"id": NaN}, %b]' % (STORY, STORY)), "article")
    assert first == last == story and "id: not JSON" in str(error)
    [notice] = decode_message(wrap(b'{"id": 17, "status": "deleted", "upvotes": NaN}'), "comment")
    assert (notice.id, notice.status) == ("17", "deleted")


def test_envelopes_may_hold_a_string_and_may_be_saved_one_a_line():
    lines = b"\n".join(map(WRAPPINGS["envelope"], [STORY, json.dumps(STORY.decode()).encode()]))
    assert [one.id for one in decode_message(lines, "article")] == column(records(lines), "id") == ["17", "17"]


def test_a_record_may_have_fields_called_schema_and_payload():
    payload = STORY[:-1] + b', "schema": 1, "payload": null}'
    assert [one.id for one in decode_message(payload, "article")] == ["17"]
    assert not is_null(payload)


@pytest.mark.parametrize("body", [b"\x0417\x12Dam opens", b'"a-seventeen-chars', b"0", b"\0\n\x0217\x12\x03Dam", b""])
def test_avro_and_protobuf_are_named(body):
    [error] = decode_message(b"\0\0\0\0\7" + body, "article")
    assert "Avro, Protobuf" in str(error)


@each_wrapping
def test_null_in_every_spelling(wrap):
    assert is_null(None) and is_null(wrap(b"null"))
    assert [str(one) for one in decode_message(wrap(b"null"), "article")] == ["the message is null"]
    for value in (b"", b"NaN", b'"null"', b"[null]", b'{"id": null}', b'{"payload": null}', STORY):
        assert not is_null(wrap(value))


@each_wrapping
@pytest.mark.parametrize(
    ("key", "name"),
    [
        *((key, "17") for key in (b"17", b"17.0", b'"17"', b'" 17 "', b'{"id": 17}', b'{"comment_id": "17"}')),
        (rb'"caf\u00e9"', "café"),
        *((key, None) for key in (b"null", b'""', b'{"id": null}', b'{"id": true}', b'{"site": 1, "id": 17}', b"{}")),
    ],
)
def test_a_json_key_names_an_id(wrap, key, name):
    assert key_id(wrap(key)) == name


def test_a_plain_key_is_taken_as_it_is_written():
    for name in ("a-17", "007", "12e3", "1.10", "true", "{3F2504E0-4F89}", "https://post.example/?p=1", "café"):
        assert key_id(name.encode()) == name
    for key in (None, b"", b" ", b"\xff", b"x" * 1_001, (17).to_bytes(8), b"\0\0\0\0\1\x0417"):
        assert key_id(key) is None
