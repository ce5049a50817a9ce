"""A polled feed can touch only its own articles."""

import json
from dataclasses import replace
from datetime import date

import pytest
from yarl import URL

from socialtl.records import Article, Notice, Version, limits
from socialtl.records.times import parse_moment
from socialtl.records.versions import rank
from stream.http_client import Client, web_address
from stream.sources.feeds import FeedSource
from stream.sources.ownership import Origin, Owners
from tests.formats.reading import item, rss
from tests.sources.harness import Log, one_round

NAME, WHEN = "https://post.example/dam", "2024-03-13T12:00:00Z"
OURS = Article(id=NAME, published=date(2024, 3, 13), title="Dam opens")
NATIVE = {"id": NAME, "published": WHEN, "title": "Dam shuts", "status": "usable"}
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">{}</feed>'
ENTRY = ATOM.format(f"<entry><id>{NAME}</id><title>Dam shuts</title><updated>{WHEN}</updated></entry>")
DELETION = ATOM.format(f'<at:deleted-entry ref="{NAME}" when="{WHEN}"/>')
SYNDICATED = {
    "rss": '<?xml version="1.0"?><!-- made by <press> -->' + rss(item(NAME, "Dam shuts")),
    "rss in UTF-16": rss(item(NAME, "Dam shuts")).encode("utf-16"),
    "atom": ENTRY,
    "json feed": {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [{"id": NAME, "title": "Dam shuts", "date_published": WHEN}],
    },
}
OTHERS = {
    "native": NATIVE,
    "native kill": {"id": NAME, "status": "canceled"},
    "native embargo": {"id": NAME, "embargoed": "2099-01-01"},
    "table": f"id,published,title\n{NAME},{WHEN},Dam shuts\n",
    "ninjs": {"uri": NAME, "pubstatus": "canceled", "versioncreated": WHEN},
    "newsml": f'<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="{NAME}" version="2">'
    '<itemMeta><pubStatus qcode="stat:canceled"/></itemMeta></newsItem>',
    "guardian": {"id": NAME, "webTitle": "Dam shuts", "webPublicationDate": WHEN},
}
TAKEDOWNS = {"atom deletion": DELETION, "wordpress": rss(item(NAME, more="<wp:status>draft</wp:status>"))}


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def poll(server, log):
    """One round of a process that has just started."""

    def run(body, path="/feed", **options):
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        server.answer = lambda _: (200, {}, body.encode() if isinstance(body, str) else body)
        source = FeedSource(web_address(server.url + path), Client(20, 10**6), Owners(log.reader()), **options)
        return one_round(source, log, sound=True)

    return run


@pytest.mark.parametrize("sender", ["", "polled:another"], ids=["newsroom", "feed"])
@pytest.mark.parametrize("form", SYNDICATED | OTHERS | TAKEDOWNS)
def test_no_format_reaches_anothers_article(poll, log, capsys, form, sender):
    log.add([OURS], sender)
    assert NAME not in [record.id for record in poll((SYNDICATED | OTHERS | TAKEDOWNS)[form])]
    assert f"not known to have sent (1, such as {NAME})" in capsys.readouterr().err


@pytest.mark.parametrize("form", OTHERS | TAKEDOWNS)
def test_a_takedown_cannot_lie_in_wait_for_an_article(poll, form):
    sent = poll((OTHERS | TAKEDOWNS)[form])
    assert [record.id.startswith("polled:") for record in sent] == [True] * (form in OTHERS)


@pytest.mark.parametrize("form", SYNDICATED)
def test_syndicated_items_keep_their_ids_and_their_feed_can_take_them_down(poll, form):
    assert [article.id for article in poll(SYNDICATED[form])] == [NAME]
    assert poll(DELETION, "/other") == []
    assert [(notice.id, notice.status) for notice in poll(DELETION)] == [(NAME, "withheld")]


def test_feeds_that_use_one_id_keep_apart_and_a_new_key_makes_no_new_feed(poll):
    [first], [second] = poll(NATIVE, "/feed?desk=1&api-key=old"), poll(NATIVE, "/feed?desk=2")
    [kill] = poll(OTHERS["native kill"], "/feed?desk=1&api-key=new")
    assert kill.id == first.id != second.id


def test_a_feed_cannot_spell_anothers_prefix(poll, server):
    victim = Origin(web_address(server.url + "/wire"))
    assert poll(rss(item("next"), link=victim.sender)) == []
    assert poll(NATIVE | {"id": victim.scoped("next")})[0].id != victim.scoped("next")


def test_the_longest_id_still_fits(poll):
    [article] = poll(NATIVE | {"id": "x" * limits.ID_CHARACTERS})
    assert len(article.id) <= limits.ID_CHARACTERS


@pytest.mark.parametrize("trusted", [False, True])
def test_a_feed_sends_no_other_type_of_record_and_chooses_no_events(poll, trusted):
    records = [
        {"type": "decision", "action": "erase", "phrase": "the"},
        {"type": "event", "id": "election"},
        {"type": "comment", "id": "c", "status": "deleted"},
        NATIVE | {"events": ["election"]},
    ]
    assert [(record.type, record.events) for record in poll(records, trusted=trusted)] == [("article", ())]


@pytest.mark.parametrize(
    ("host", "name", "is_own"),
    [
        ("post.example", "https://www.post.example/?p=1", True),
        ("feeds.post.example", "post.example:417", True),
        ("www.post.example", "tag:post.example,2024:417", True),
        ("blog.post.example", "https://post.example/dam", False),
        ("post.example", "https://post.example.org/dam", False),
        ("post.example", "https://other.example/post.example/", False),
        ("nyt", "nyt:417", False),
    ],
)
def test_a_site_owns_the_ids_that_name_it(host, name, is_own):
    assert Origin(URL.build(scheme="https", host=host)).is_site_of(name) == is_own


def test_a_new_feed_takes_over_exact_copies_and_a_known_one_does_not(poll, log):
    loaded = poll(ENTRY)
    log.sent.clear()
    log.add(loaded)
    poll(rss(item("1")), "/known")
    assert poll(ENTRY, "/known") == poll(DELETION, "/known") == []
    assert poll(ENTRY) == loaded
    assert len(poll(DELETION)) == 1


def test_repeating_an_article_adds_the_operators_tags_and_gives_no_right_to_it(poll):
    [article] = poll(ENTRY)
    assert poll(ENTRY, "/other", tags=lambda: ("dam",)) == [replace(article, events=("dam",))]
    assert poll(DELETION, "/other") == []
    assert len(poll(DELETION)) == 1


def test_the_newsrooms_rewrite_is_not_overwritten(poll, log):
    poll(ENTRY)
    log.add([OURS])
    assert poll(ENTRY) == []


def test_one_trusted_round_gives_a_wire_the_articles_that_it_sent_with_no_name(poll, log):
    log.add([OURS])
    assert [article.id for article in poll(NATIVE, trusted=True)] == [NAME]
    assert [notice.id for notice in poll(OTHERS["ninjs"])] == [NAME]


def test_an_article_that_was_taken_down_does_not_return_under_a_new_id(poll, log):
    log.add([OURS, Notice(type="article", id=NAME, status="withheld")])
    assert poll(NATIVE) == []


@pytest.mark.parametrize("trusted", [False, True])
def test_a_feed_lifts_its_own_takedown_and_never_an_editors(poll, log, trusted):
    [article] = poll(NATIVE, trusted=trusted)
    lift = {"id": NAME, "status": "usable"}
    assert [notice.status for notice in poll([lift | {"status": "withheld"}, lift], trusted=trusted)] == [
        "withheld",
        "usable",
    ]
    log.add([Notice(type="article", id=article.id, status="withheld")])
    assert [record.status for record in poll([NATIVE, NATIVE | {"title": "New"}, lift], trusted=trusted)] == [None] * 2
    log.add([Notice(type="article", id=article.id, status="usable")])
    assert poll(NATIVE, trusted=trusted) == [article]


def live_feed(*hours):
    posts = "".join(
        f'<li class="live-post"><time datetime="2024-03-13T{one}:00Z"/>Gate {one} shut.</li>' for one in hours
    )
    return rss(item(NAME, more=f"<content:encoded><![CDATA[{posts}]]></content:encoded>"))


def test_a_live_blog_is_sent_a_new_post_at_a_time(server, log):
    source = FeedSource(web_address(server.url), Client(20, 10**6), Owners(log.reader()))
    for hours in ([12], [13, 12], [14, 13]):
        server.answer = lambda _, hours=hours: (200, {}, live_feed(*hours).encode())
        sent = one_round(source, log, sound=True)
        assert [(one.part_of, one.text) for one in sent] == [(None, None), (NAME, f"Gate {hours[0]} shut.")]


def test_a_feed_adds_no_post_to_anothers_blog(poll, log):
    log.add([OURS], "")
    assert poll(live_feed(12, 13)) == []
    assert NAME not in [one.part_of for one in poll(NATIVE | {"id": "post", "part_of": NAME})]


def test_a_feeds_correction_replaces_an_exports_copy(poll, log):
    exported = replace(OURS, updated=parse_moment(WHEN))
    log.add([exported], "")
    (sent,) = poll(rss(item(NAME, more="<content:encoded>Four died.</content:encoded>")), trusted=True)
    assert rank(Version(sent, 0)) > rank(Version(exported, 1))
