"""Messages as other people's producers write them, on one shared worker."""

import orjson
from kafka import KafkaProducer

from socialtl.records import Position
from stream.kafka.dead_letters import dead_letter
from stream.kafka.publisher import Publisher
from tests.engine.newsroom import article, at, texts
from tests.workers import json_lines

WRECK = "Divers found a second wreck beneath the ferry terminal."
TOWED = "Crews towed the burnt tanker out to sea."
MARKET = "The council voted to rebuild the fish market."
PREFIX = b"\0\0\0\0\x2a"


def shown(live, event):
    return sorted(texts(entry for entry in live.settle() if entry.event == event))


def raw(name, text, event, **fields):
    return orjson.dumps({"id": name, "published": at(10), "text": text, "events": [event]} | fields)


def enveloped(value):
    return b'{"schema": {"type": "struct"}, "payload": %b}' % value


def letters(live, cause, *options):
    return json_lines(live.run("dead-letters", "--cause", cause, *options))


def test_a_bad_value_stops_neither_its_neighbours_nor_a_takedown(live):
    live.send([article("wreck", WRECK, events=["values"]), article("towed", TOWED, events=["values"])])
    assert shown(live, "values") == [TOWED, WRECK]
    items = [
        rb'{"id": "half", "published": "2024-03-11", "title": "secret \ud83d"}',
        b'{"id": "wreck", "status": "canceled"}',
        b'{"id": "towed", "status": "withheld", "version": NaN}',
        raw("market", MARKET, "values"),
    ]
    live.send_raw("article", b"[%b]" % b",".join(items))
    assert shown(live, "values") == [MARKET]
    [letter] = letters(live, "title: not JSON")
    assert letter["index"] == 0 and "secret" not in letter["cause"]


def test_an_array_that_was_refused_as_a_whole_can_be_had_back(live):
    live.send_raw("comment", b'[{"id": "c1", "status": "deleted"}, NaN, {"id": "c2", "status": "deleted"}]')
    [message] = live.messages(live.config.input_topic("comment"))
    letter = dead_letter(live.config, Position(0, 0, message.offset, 0, 1), "not JSON: as a whole")
    with Publisher(live.config) as publisher:
        publisher.send_message(letter.topic, 0, letter.value, key=letter.key)
    assert [one["id"] for one in letters(live, "as a whole", "--records")] == ["c1", "c2"]


def test_schema_registrys_prefix_and_connects_envelope_are_read(live):
    french = raw("french", "Le pont est dans la ville.", "framed", language="fr")
    framed = [PREFIX + raw("prefixed", WRECK, "framed"), enveloped(raw("enveloped", TOWED, "framed"))]
    live.send_raw("article", *framed, PREFIX + b"\x04a1\x12Dam opens", PREFIX + french, enveloped(french))
    assert shown(live, "framed") == [TOWED, WRECK]
    assert len(letters(live, "Avro")) == 1
    assert letters(live, "language", "--records") == [orjson.loads(french)] * 2
    assert b"Sent 2 of 2" in live.run("dead-letters", "--cause", "language", "--resend").stderr


def test_compressed_junk_and_a_run_of_marks_do_not_hold_up_a_takedown(live):
    live.send([article("first", WRECK, events=["junk"]), article("second", TOWED, events=["junk"])])
    producer = KafkaProducer(bootstrap_servers=live.config.broker, compression_type="zstd", max_request_size=2**27)
    for payload in (
        b"x\n" * 12_000_000,
        b" " * 2**26 + b"{}",
        raw("marks", "Zalgo" + "\u0301\u0316" * 200_000, "other"),
        b"x\n" * 5_000 + b'{"id": "first", "status": "canceled"}',
    ):
        producer.send(live.config.input_topic("article"), payload, partition=1).get()
    producer.close()
    assert shown(live, "junk") == [TOWED]
    assert len(letters(live, "larger than 64 MiB")) == 1
