import time
from dataclasses import replace
from datetime import UTC, date, datetime

import orjson
import pytest

from socialtl.errors import BadRecordError
from socialtl.records import Entry, Notice, Seal, dump_record, parse_record
from socialtl.records.changes import differences
from socialtl.records.codec import load_record
from socialtl.records.times import day_of, parse_moment, zone_named
from tests.engine.newsroom import Feed


@pytest.fixture
def host_in_tokyo(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("Tue, 09 Jul 2024 22:30:00 PDT", datetime(2024, 7, 10, 5, 30, tzinfo=UTC)),
        ("Wed, 13 Mar 2024 23:50:00 -0000", datetime(2024, 3, 13, 23, 50, tzinfo=UTC)),
        ("2024-03-13t23:50:00+09:00", datetime(2024, 3, 13, 14, 50, tzinfo=UTC)),
        ("2024-03-13 23:50", datetime(2024, 3, 13, 23, 50)),
        ("2024-03-13", date(2024, 3, 13)),
        (20240313, date(2024, 3, 13)),
        (1710331200, datetime(2024, 3, 13, 12, tzinfo=UTC)),
        ("1710331200000", datetime(2024, 3, 13, 12, tzinfo=UTC)),
    ],
)
def test_times_are_read_alike_on_any_host(host_in_tokyo, written, moment):
    assert repr(parse_moment(written)) == repr(moment)


@pytest.mark.parametrize(
    "written", ["2024/3/9 18:20:05", "03/04/2024", "9999-01-01", "13 Mar 2024 10:00 IST", True, 1e300, 2024, 0, [], "x"]
)
def test_a_time_is_never_guessed(written):
    with pytest.raises(ValueError, match=r"time|year"):
        parse_moment(written)


def test_a_bare_date_and_a_time_with_no_offset_stay_put_in_every_zone():
    auckland = zone_named("Pacific/Auckland")
    days = [day_of(parse_moment(one), auckland).day for one in ("2024-03-13", "2024-03-13T23:00", "2024-03-13T23:00Z")]
    assert days == [13, 13, 14]


def test_nulls_unknown_fields_and_numeric_ids():
    plain = parse_record({"id": "7", "published": "2024-03-13", "text": "Hi", "article_id": "3"}, "comment")
    odd = {"id": 7, "published": "2024-03-13", "text": "Hi", "article_id": 3, "author": None, "mood": "fine"}
    assert parse_record(odd, "comment") == plain


@pytest.mark.parametrize("fault", [{"title": "x" * 9_000}, {"published": "soon"}, {"updated": "soon"}, {"genre": "?"}])
def test_a_takedown_gets_through_whatever_else_is_wrong(fault):
    record = {"id": "a", "published": "2024-03-13", "text": "Libel.", "status": "Withheld"} | fault
    assert parse_record(record) == Notice(type="article", id="a", status="withheld")


@pytest.mark.parametrize(
    ("record", "kind", "cause"),
    [
        ({"id": "a", "published": "2024-03-13"}, "article", "needs `text`"),
        ({"id": "a", "status": "usable", "text": "Secret"}, "article", "published: Field required"),
        ({"id": "a", "status": "rejected"}, "article", "status: must be one of usable"),
        ({"id": "c", "published": "2024-03-13", "text": "Secret", "status": "Secret"}, "comment", "status"),
        ({"type": ["Secret"]}, "article", "type: must be"),
        ({"id": "a/b"}, "control", "no slash"),
        ({"id": "e", "start": "2024-03-13", "end": "2024-03-01"}, "control", "before `start`"),
        ({"id": "e", "timezone": "__init__/x"}, "control", "time zone"),
        ({"id": "e", "timezone": "a/" * 400 + "b"}, "control", "time zone"),
        ({"action": "veto", "event": "e", "day": "9999-12-31"}, "control", "day"),
        ({"action": "veto"}, "control", "needs a target"),
        ({"action": "veto", "comment": "c", "author": "Secret"}, "control", "one target"),
        ({"action": "veto", "event": "e", "comment": ""}, "control", "comment"),
        ({"action": "freeze", "event": "e", "day": "2024-03-13"}, "control", "needs `keeps`"),
    ],
)
def test_a_refusal_names_the_cause_and_repeats_no_text(record, kind, cause):
    with pytest.raises(BadRecordError, match=cause) as refusal:
        parse_record(record, kind)
    assert "Secret" not in str(refusal.value)


def test_every_record_survives_being_stored():
    for record in Feed(1).records(500):
        fields = orjson.loads(dump_record(record))
        assert load_record(fields) == parse_record(fields) == record


@pytest.mark.parametrize("chosen", [None, ()])
def test_a_seal_on_which_nothing_was_chosen_is_read_back_as_that(chosen):
    seal = Seal(event="fire", day=date(2024, 3, 11), updated=datetime(2024, 3, 20, tzinfo=UTC), chosen=chosen)
    assert parse_record(orjson.loads(dump_record(seal))).chosen == chosen


def test_a_difference_shows_a_changed_headline():
    before = Entry(event="fire", day=date(2024, 3, 11), status="closed", headline="Pier burns", sentences=())
    [found] = differences([before], [replace(before, headline="Piers burn")])
    assert (found.lost, found.gained) == (["Pier burns"], ["Piers burn"])
