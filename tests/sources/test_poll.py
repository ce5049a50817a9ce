import asyncio
import gzip
import threading
import time

import pytest

from socialtl.errors import SocialtlError, UsageError
from stream.http_client import Client, RequestError, web_address
from stream.sources import polling
from stream.sources.feeds import FeedSource
from stream.sources.ownership import Owners
from stream.sources.polling import LONGEST_BACKOFF, LONGEST_RETRY_AFTER, pause_after
from tests.formats.reading import item, rss
from tests.sources.harness import one_round

FEED = rss(item("1")).encode()
STAMP = "Wed, 13 Mar 2024 12:00:00 GMT"


def source_of(server, path="/feed", timeout=20, **options):
    return FeedSource(web_address(server.url + path), Client(timeout, 100_000), Owners(list), **options)


def test_requests_are_conditional_and_only_changes_are_sent(server):
    source = source_of(server, tags=lambda: ("dam",))
    server.answer = lambda _: (200, {"ETag": '"a"', "Last-Modified": STAMP}, rss(item("1"), item("2")).encode())
    assert [(article.id, article.events) for article in one_round(source)] == [
        ("post.example:1", ("dam",)),
        ("post.example:2", ("dam",)),
    ]
    server.answer = lambda _: (304, {}, b"")
    assert one_round(source) == []
    asked = server.requests[-1].headers
    assert (asked["If-None-Match"], asked["If-Modified-Since"]) == ('"a"', STAMP)
    server.answer = lambda _: (200, {}, rss(item("1"), item("2", "Dam shuts")).encode())
    assert [article.title for article in one_round(source)] == ["Dam shuts"]
    server.answer = lambda _: (200, {}, rss().encode())
    assert one_round(source) == []  # leaving a feed is no retraction


def test_what_the_broker_did_not_take_is_fetched_again(server):
    async def refuse(*_):
        raise SocialtlError("the broker is down")

    source = source_of(server)
    server.answer = lambda request: (304, {}, b"") if request.headers["If-None-Match"] else (200, {"ETag": "a"}, FEED)
    with pytest.raises(SocialtlError):
        asyncio.run(source.round(refuse))
    assert len(one_round(source)) == 1


@pytest.mark.parametrize("status", [200, 304])
def test_a_new_etag_on_an_unchanged_feed_is_used(server, status):
    source = source_of(server)
    for answer in [(200, {"ETag": '"a"'}, FEED), (status, {"ETag": '"b"'}, FEED * (status == 200)), (304, {}, b"")]:
        server.answer = lambda _, answer=answer: answer
        one_round(source)
    assert [request.headers["If-None-Match"] for request in server.requests] == [None, '"a"', '"b"']


def test_the_headers_charset_serves_xml_that_declares_none(server):
    server.answer = lambda _: (
        200,
        {"Content-Type": "text/xml; charset=cp1252"},
        rss(item(title="Café")).encode("cp1252"),
    )
    assert one_round(source_of(server))[0].title == "Café"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}, b""), "HTTP status 500"),
        ((200, {}, b" " * 200_000), "larger than 100,000 bytes"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2**24)), "larger than 100,000 bytes"),
        ((200, {"Content-Length": 9999}, FEED), "broken"),
        ((200, {}, b"<html>Sign in"), "could be read"),
        ((302, {"Location": "/feed"}, b""), "more than 5 redirects"),
    ],
    ids=["status", "long", "bomb", "cut", "page", "loop"],
)
def test_a_bad_answer_names_its_cause_and_no_key(server, answer, cause, capsys):
    server.answer = lambda _: answer
    with pytest.raises(RequestError, match=cause) as error:
        one_round(source_of(server, "/feed?api-key=hush"))
    assert "hush" not in str(error.value) + capsys.readouterr().err


def test_redirects_are_followed_only_within_the_site(server):
    moves = {"/old": "/feed", "/away": f"http://localhost:{server.server_port}/feed"}
    server.answer = lambda got: (301, {"Location": moves[got.path]}, b"") if got.path in moves else (200, {}, FEED)
    assert len(one_round(source_of(server, "/old"))) == 1
    with pytest.raises(RequestError, match="not followed"):
        one_round(source_of(server, "/away"))
    assert server.requests[-1].path == "/away"


def test_a_silent_server_times_out_and_holds_up_no_other(server, capsys):
    released, sent = threading.Event(), []
    server.answer = lambda request: (request.path == "/slow" and released.wait(), (200, {}, FEED))[1]
    sources = [source_of(server, "/slow", timeout=0.2), source_of(server)]
    assert not asyncio.run(polling.follow_all(sources, lambda records, _: sent.extend(records), interval=60, once=True))
    released.set()
    assert len(sent) == 1 and "/slow: no whole answer within 0.2 s" in capsys.readouterr().err


def test_failures_lengthen_the_pause_and_success_resets_it(server, monkeypatch):
    answers = iter([(500, {}, b"")] * 3 + [(429, {"Retry-After": "86400"}, b""), (200, {}, FEED), (500, {}, b"")])
    server.answer = lambda _: next(answers)
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) == 6:
            raise EOFError

    monkeypatch.setattr(polling, "sleep", sleep)
    with pytest.raises(EOFError):
        asyncio.run(polling.follow_all([source_of(server)], lambda *_: None, interval=10, once=False))
    assert 10 < pauses[0] < pauses[1] < pauses[2] <= 80
    assert pauses[3:5] == [86_400, 10] and pauses[5] <= 20
    assert pause_after(10_000, 10) == LONGEST_BACKOFF
    assert pause_after(1, 10, retry_after=float("inf")) == LONGEST_RETRY_AFTER


@pytest.mark.parametrize("form", ["%a, %d %b %Y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y"])
def test_retry_after_may_be_a_date(server, form):
    server.answer = lambda _: (503, {"Retry-After": time.strftime(form, time.gmtime(time.time() + 86_400))}, b"")
    with pytest.raises(RequestError) as error:
        one_round(source_of(server))
    assert round(error.value.retry_after / 3600) == 24


def test_a_feed_that_is_gone_is_asked_no_more_and_the_others_go_on(server, capsys):
    answers = {"/old": iter([410, 500]), "/feed": iter([200, 304, 304, 410])}
    server.answer = lambda request: (status := next(answers[request.path]), {}, FEED * (status == 200))
    following = polling.follow_all([source_of(server, path) for path in answers], lambda *_: None, 0.01, once=False)
    assert not asyncio.run(asyncio.wait_for(following, 20))
    assert sorted(request.path for request in server.requests) == ["/feed"] * 4 + ["/old"]
    assert "/old: HTTP status 410" in capsys.readouterr().err


@pytest.mark.parametrize("address", ["feed.xml", "ftp://127.0.0.1/feed", "http://", "http://["])
def test_only_web_addresses_are_taken(address):
    with pytest.raises(UsageError):
        web_address(address)
