"""Feeds and exports as sites really write them."""

import base64
import json

import pytest

from socialtl.formats.read.linking import linked
from socialtl.formats.read.messages import decode_message
from socialtl.records import Article, Comment, Record
from tests.engine.newsroom import build, event, texts
from tests.formats.reading import column, disqus, faults, item, records, results, rss, usable

TEXT = "Crews drained the lock."
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom" {}><title>Post</title><entry><id>urn:1</id>{}</entry></feed>'
NEWSML = (
    '<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="urn:1"><itemMeta><versionCreated>2024-03-13T12:00:00Z'
    "</versionCreated></itemMeta><contentMeta><urgency>2</urgency></contentMeta><contentSet>{}</contentSet></newsItem>"
)
NINJS = {"uri": "urn:1", "versioncreated": "2024-03-13T12:00:00Z", "urgency": 2, "body_text": TEXT}
DATED = "<updated>2024-03-13T12:00:00Z</updated>"
ENCODED = base64.b64encode(f"<p>{TEXT}</p>".encode()).decode()


def read(*files):
    found = (one for file in files for _, one in results(file) if not isinstance(one, Exception))
    return [one for one in linked(found) if isinstance(one, Record)]


def body(html):
    return f"<content:encoded><![CDATA[{html}]]></content:encoded>"


@pytest.mark.parametrize(
    "content",
    [
        rss(item(more=f"<description>{TEXT}…</description>")),
        rss(item(more=f"<description>{TEXT} [&#8230;]</description>")),
        rss(item(more=f"<description>{TEXT} Gov....</description>")),
        rss(item(more=f"<media:description>{TEXT}</media:description>")),
        rss(item(more=f"<dc:description>{TEXT}</dc:description><geo:lat>4</geo:lat>")),  # neither is declared
        rss(item(more=body("[su_row][su_dropcap]C[/su_dropcap]rews drained the lock.[/su_row][caption]A[/caption]"))),
        ATOM.format("", f'{DATED}<content type="text/html" mode="base64">{ENCODED}</content>'),
        ATOM.format("", f"{DATED}<content>&lt;p&gt;{TEXT}&lt;/p&gt;</content>"),
        NEWSML.format(f'<inlineData contenttype="text/html" encoding="enc:base64">{ENCODED}</inlineData>'),
        NEWSML.format(f'<inlineData contenttype="text/plain">&lt;p&gt;{TEXT}&lt;/p&gt;</inlineData>'),
        NINJS | {"body_text": "Crews <b>drained</b> the lock."},
        {"id": "a", "published": "2024-03-13", "text": f"<p>{TEXT}</p>"},
        {"count": 1, "item": [NINJS]},
        {"id": "reply-7", "data": {"items": [{"meta": {}, "item": NINJS}]}},
    ],
)
def test_the_body_is_found_and_has_no_markup_left(content):
    assert column(records(content), "text") == [TEXT]


def test_an_editors_brackets_are_no_shortcode():
    text = "He said [the mayor] was gone [sic]."
    assert column(records(rss(item(more=body(text)))), "text") == [text]


def test_urgency_is_priority():
    assert column(records(NINJS) + records(NEWSML.format(f"<inlineData>{TEXT}</inlineData>")), "priority") == [2, 2]


def test_an_envelope_is_read_on_the_topic_too():
    assert [one.text for one in decode_message(json.dumps({"item": [NINJS]}).encode(), "article")] == [TEXT]


def test_a_link_is_read_against_its_base():
    feed = ATOM.format('xml:base="https://quay.example/news/"', f'{DATED}<title>A</title><link href="lock"/>')
    assert column(records(feed), "url") == ["https://quay.example/news/lock"]


def test_an_aggregator_credits_the_outlet():
    more = "<description>&lt;a&gt;Lock fails&lt;/a&gt; &lt;font&gt;Tern Echo&lt;/font&gt;</description>"
    (found,) = records(rss(item(title="Lock fails - Tern Echo", more=more + "<source>Tern Echo</source>")))
    assert (found["title"], found.get("text"), found["source"]) == ("Lock fails", None, "Tern Echo")


def test_items_that_share_a_guid_go_by_their_links():
    links = [f"https://post.example/{name}" for name in ("lock", "weir")]
    assert column(records(rss(*(item("1", link[-4:], more=f"<link>{link}</link>") for link in links))), "id") == links


def test_long_numbers_are_distinct_ids():
    ids = [2**64 + 1, 2**64 + 2]
    lines = "".join(json.dumps({"id": one, "published": "2024-03-13", "text": f"{one} x"}) + "\n" for one in ids)
    assert [(one["id"], one["text"]) for one in records(lines)] == [(str(one), f"{one} x") for one in ids]


@pytest.mark.parametrize(("others", "kept"), [(TEXT, [0, 2, 3, 4]), (f"<![CDATA[{TEXT}]]>", [0, 3, 4])])
def test_an_unclosed_cdata_section_is_named_and_the_rest_is_read(others, kept):
    bodies = ["<![CDATA[Open" if number == 1 else others for number in range(5)]
    feed = rss(*(item(f"urn:{number}", more=f"<description>{one}</description>") for number, one in enumerate(bodies)))
    assert column(usable(feed), "id") == [f"urn:{number}" for number in kept]
    assert faults(feed) == [
        (3, f"a CDATA section is not closed, so nothing was read from here to line {7 - len(kept)}")
    ]


@pytest.mark.parametrize(
    ("addresses", "joins"),
    [
        (["dam"], True),
        (["dam?page=2&amp;id=4", "weir"], True),
        (["dam?page=3"], False),
        (["dam?page=2&amp;a=1", "dam"], False),
    ],
)
def test_a_thread_joins_the_one_article_that_fits_its_address(addresses, joins):
    items = (
        item(f"urn:{at}", f"T{at}", more=f"<link>https://post.example/{one}</link>") for at, one in enumerate(addresses)
    )
    found = read(rss(*items), disqus("", thread="<link>https://post.example/dam?page=2</link>"))
    assert [one.article_id == "urn:0" for one in found if isinstance(one, Comment)] == [joins]


def exported(guid, text, status, modified):
    dates = f"<wp:post_date_gmt>{modified}</wp:post_date_gmt><wp:post_modified_gmt>{modified}</wp:post_modified_gmt>"
    return f"<guid>{guid}</guid><title>Lock</title>{body(text)}{dates}<wp:status>{status}</wp:status>"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("modified", "toll"), [("2024-03-13 12:00:00", "six"), ("2024-03-20 12:00:00", "60")])
def test_the_later_of_an_export_and_a_feed_counts(order, modified, toll):
    news, inquiry = "The lock failed and sank {} barges.", "The county ordered an inquiry into the lock."
    post = exported("urn:1", news.format(60), "publish", modified).replace(modified, "2024-03-13 12:00:00", 1)
    export = rss(post, exported("urn:2", "Notes", "draft", "0000-00-00 00:00:00"))
    feed = rss(
        item("urn:1", more=body(news.format("six"))), item("urn:2", when="15 Mar 2024 09:00 GMT", more=body(inquiry))
    )
    found = read(*[export, feed][::order])
    assert all(isinstance(one, Article) for one in found)
    assert texts(build([event(keywords=["lock"]), *found])) == [news.format(toll), inquiry]
