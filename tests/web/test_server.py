import asyncio
import json
import re
import socket
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urljoin, urlsplit
from zoneinfo import ZoneInfo

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from socialtl.errors import SocialtlError
from socialtl.formats.write import event_path
from socialtl.formats.write.registry import EXPORTS
from socialtl.records import Overview
from stream.web import app
from stream.web.site import Site
from tests.web.serving import put, withdraw
from tests.web.story import ENTRIES, HOSTILE_EVENT, HOSTILE_STORY, NOTES, STORY, day, long_story, without

WITH_DAY_THREE = [
    *("/events/fire", "/events/fire?view=recap", "/events/fire?thread=port"),
    *(f"/events/fire/{export.file_name}" for export in EXPORTS.values()),
    *("/api/events/fire/entries", "/api/events/fire/entries/2024-03-03"),
]
PUBLIC = ["/", "/api/events", "/api/events/fire", *WITH_DAY_THREE]


def days_of(response):
    return [node.attributes["datetime"] for node in LexborHTMLParser(response.text).css(".day time")]


def test_nothing_is_shown_before_catching_up(serve):
    server = serve(caught_up=False)
    for path in [*PUBLIC, "/live"]:
        response = server.request(path)
        assert (response.status, response.headers["Retry-After"]) == (503, "2") and "Harbour" not in response.text
    assert [server.request(path).status for path in ("/healthz", "/readyz")] == [200, 503]
    server.apply(None)
    assert {server.request(path).status for path in [*PUBLIC, "/readyz"]} == {200}


def test_a_takedown_leaves_every_response_at_once_and_none_may_be_stored(serve):
    server = serve()
    for path in WITH_DAY_THREE:
        response = server.request(path)
        assert "Quill" in response.text and response.headers["Cache-Control"] == "no-store"
    server.apply(put(without(ENTRIES[2], "s4")))
    assert not [path for path in PUBLIC if "Quill" in server.request(path).text]


def test_the_public_never_sees_notes_or_an_event_without_entries(serve):
    server = serve([*STORY, Overview(event="raid", title="Secret raid"), replace(NOTES, event="raid")])
    hidden = ["/events/raid", "/events/raid/feed.atom", "/api/events/raid"]
    assert {server.request(path).status for path in hidden} == {404}
    assert not [path for path in [*PUBLIC, *hidden] if re.search("Gulls|word limit|Secret", server.request(path).text)]
    before = server.request("/events/fire").text
    server.apply(put(replace(NOTES, frozen=True)), put(ENTRIES[0]))
    assert server.request("/events/fire").text == before  # not even as a new version


def test_servers_with_the_same_documents_agree_on_the_version(serve):
    first, second = serve(), serve([without(ENTRIES[2], "s4"), *ENTRIES[:2]])

    def versions():
        return {re.search('data-version="(.*?)"', server.request("/").text)[1] for server in (first, second)}

    assert len(versions()) == 2
    second.apply(*map(put, reversed(STORY)))
    assert len(versions()) == 1


def test_entries_alone_make_a_site(serve):
    server = serve(ENTRIES)
    assert {server.request(path).status for path in PUBLIC} == {200}
    page = server.request("/events/fire")
    assert len(days_of(page)) == 4 and "Main threads" in page.text and "Catch me up" not in page.text


def test_an_event_goes_with_its_last_entry(serve):
    server = serve()
    server.apply(*map(withdraw, ENTRIES))
    assert server.request("/api/events").text == "[]" and server.request("/events/fire").status == 404


def test_the_api_selects_days_and_threads(serve):
    server = serve()

    def days(query):
        return [entry["day"][-1] for entry in json.loads(server.request(f"/api/events/fire/entries{query}").text)]

    assert [days(""), days("?from=2024-03-02&to=2024-03-03"), days("?thread=ferry")] == [[*"1234"], [*"23"], [*"13"]]
    event = json.loads(server.request("/api/events/fire").text)
    assert event["threads"][0] == {"id": "port", "label": "Port Authority", "days": [str(day(n)) for n in (0, 2, 3)]}
    assert event["recap"] == ["2024-03-01", "2024-03-03", "2024-03-04"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/events/fire?day=soon", 400, "day: "),
        ("/events/fire?view=best", 400, "view: "),
        ("/events/fire?thread=gone", 200, "no longer part of the story"),
        ("/events/fire?day=9999-12-31&utm_source=x", 200, "piers"),
        ("/events/fire/timeline.pdf", 404, "timeline.md"),
        ("/api/events/fire/entries?from=03/04/2024", 400, '{"error":"The address is wrong. from: '),
        ("/api/events/fire/entries/2024-02-30", 404, "YYYY-MM-DD"),
        ("/desk/", 404, "token"),
    ],
)
def test_a_wrong_address_is_told_why(serve, path, status, cause):
    response = serve().request(path)
    assert response.status == status and cause in response.text


def test_every_link_works_for_an_awkward_event_id(serve):
    server, path = serve(HOSTILE_STORY), f"/{event_path(HOSTILE_EVENT)}"
    for start in ("/", path):
        nodes = LexborHTMLParser(server.request(start).text).css("[href]")
        links = {urlsplit(urljoin(start, node.attributes["href"])) for node in nodes}
        ours = {link._replace(fragment="").geturl() for link in links if not link.scheme}
        assert path in ours and {server.request(link).status for link in ours} == {200}


def test_a_thousand_days_come_in_small_pages_that_reach_every_day(serve):
    server, address, seen = serve(long_story(1000)), "/events/long?view=start", []
    while address:
        page = server.request(address)
        seen += days_of(page)
        assert len(page.text) < 300_000
        link = LexborHTMLParser(page.text).css_first("[rel=next]")
        address = link and urljoin(address, link.attributes["href"]).partition("#")[0]
    assert seen == [str(day(number)) for number in range(1000)]
    assert days_of(server.request(f"/events/long?day={day(500)}"))[:2] == [str(day(500)), str(day(499))]


def test_a_feed_links_to_the_public_address_and_moves_only_on_a_change(serve):
    server = serve(public_url="https://news.example/live/")
    first, second = (datetime(2024, 4, number, tzinfo=UTC) for number in (1, 2))
    server.apply(put(without(ENTRIES[2], "c3"), first), put(without(ENTRIES[2], "c3"), second))
    feed = feedparser.parse(server.request("/events/fire/feed.atom").text)
    assert feed.feed.links[0].href == "https://news.example/live/events/fire/feed.atom"
    assert feed.entries[1].link == "https://news.example/live/events/fire?day=2024-03-03#day-2024-03-03"
    assert feed.feed.updated == feed.entries[1].updated == "2024-04-01T00:00:00Z"


def test_a_feed_reader_anywhere_gets_each_days_own_date_a_headline_and_the_sites_own_ids(serve):
    documents = [replace(ENTRIES[0], headline="Fire shuts piers"), *STORY[1:]]
    servers = [serve(documents, public_url=f"https://{name}.example/") for name in ("post", "wire")]
    ours, theirs = (feedparser.parse(server.request("/events/fire/feed.atom").text) for server in servers)
    assert not ours.bozo and [one.title for one in ours.entries[::-3]] == ["Fire shuts piers", "The piers reopened."]
    for zone in map(ZoneInfo, ("Pacific/Honolulu", "America/Los_Angeles", "Asia/Tokyo", "Pacific/Auckland")):
        closed = (datetime(*one.published_parsed[:6], tzinfo=UTC) for one in ours.entries[:0:-1])
        assert [one.astimezone(zone).date() for one in closed] == [day(0), day(1), day(2)]
    assert {one.id for one in (ours.feed, *ours.entries)}.isdisjoint(one.id for one in (theirs.feed, *theirs.entries))


def test_a_private_server_answers_to_no_other_name_or_origin(serve):
    private, public = serve(names=("desk.example",)), serve(public_url="https://news.example")
    hosts = ("localhost:1", "[::1]:1", "Desk.Example", "other.example", "localhost.other.example", "[")
    assert [private.request("/", Host=host).status for host in hosts] == [200, 200, 200, 421, 421, 421]
    assert "Access-Control-Allow-Origin" not in private.request("/api/events").headers
    assert public.request("/api/events", Host="other.example").headers["Access-Control-Allow-Origin"] == "*"
    assert Site().host == "127.0.0.1"


def test_the_server_stops_when_its_source_fails():
    def changes():
        yield from (put(ENTRIES[0]), None)
        raise SocialtlError("the broker is gone")

    addresses = []
    with pytest.raises(SocialtlError, match="broker"):
        asyncio.run(app.serve(changes(), Site(port=0), addresses.append))
    assert addresses[0].startswith("http://127.0.0.1:")


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SocialtlError, match="cannot listen"):
        asyncio.run(app.serve([], Site(port=taken.getsockname()[1]), print))
