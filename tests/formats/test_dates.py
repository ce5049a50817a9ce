import time
from datetime import date

import pytest
from hypothesis import given, settings, strategies as st

from socialtl.formats.read.validation import read_time
from socialtl.records.times import format_moment
from tests.formats.reading import column, faults, item, records, rss


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024/3/9 18:20:05", "2024-03-09T18:20:05"),
        ("Tue, 09 Jul 2024 22:30:00 PDT", "2024-07-10T05:30:00Z"),
        ("Wed, 13 Mar 2024 23:50:00 -0000", "2024-03-13T23:50:00Z"),
        ("Sat, Dec 16 2023 02:02:33 PM", "2023-12-16T14:02:33"),
        ("mer, 13 mar 2024 00:38:15 +0100", "2024-03-12T23:38:15Z"),
        ("Wed, 13 Mar 24 12:00 GMT", "2024-03-13T12:00:00Z"),
        ("Tue, 09 Jul 2024 00:30:00 CEST", "2024-07-08T22:30:00Z"),
        ("Wed Mar 13 2024 12:00:00 GMT+0100", "2024-03-13T11:00:00Z"),
        ("2024-03-13 12:00:00 UTC", "2024-03-13T12:00:00Z"),
        ("March 13th, 2024", "2024-03-13"),
        ("13-Mar-24", "2024-03-13"),
        ("25.03.2024 09:05", "2024-03-25T09:05:00"),
        ("3/25/24 9:05 pm", "2024-03-25T21:05:00"),
        ("04/04/2024", "2024-04-04"),
        ("45364", "2024-03-13"),
        ("45364.5", "2024-03-13T12:00:00"),
    ],
)
def test_a_feed_may_spell_its_dates_in_many_ways(written, meant, monkeypatch):
    with monkeypatch.context() as host:
        host.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        found = column(records(rss(item(when=written))), "published")
    time.tzset()
    assert found == [meant]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/04/2024", "--date-order dmy for 2024-04-03 or --date-order mdy for 2024-03-04"),
        ("31/02/2024", "no day of the calendar"),
        ("March 2024", "not a whole date"),
        ("13 March", "not a whole date"),
        ("Monday 2024", "not a whole date"),
        ("yesterday", "not a whole date"),
        ("13 Mar 2024 12:00 IST", "IST is unknown or ambiguous"),
    ],
)
def test_nothing_is_guessed(written, cause):
    [(line, message)] = faults(rss(item(when=written)))
    assert line == 2 and cause in message


def test_the_option_settles_the_order_and_is_not_overruled():
    assert format_moment(read_time("03/04/2024", "dmy")) == "2024-04-03"
    assert format_moment(read_time("03/04/2024", "mdy")) == "2024-03-04"
    assert format_moment(read_time("2024/03/04", "dmy")) == "2024-03-04"
    with pytest.raises(ValueError, match="does not fit --date-order mdy"):
        read_time("25/03/2024", "mdy")


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%Y.%m.%d", "%d %B %Y", "%a, %b %d, %Y"]),
)
def test_a_date_is_read_rightly_or_called_ambiguous(day, pattern):
    try:
        assert read_time(day.strftime(pattern), None) == day
    except ValueError as error:
        assert "ambiguous" in str(error) and str(day) in str(error)
