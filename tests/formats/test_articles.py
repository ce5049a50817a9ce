import copy
import json
import random

import pytest

from socialtl.errors import BadRecordError
from socialtl.formats.read.messages import decode_message
from socialtl.records import Article, Comment, Notice, dump_record
from tests.formats import samples
from tests.formats.reading import column, faults, item, records, results, rss, skips, usable
from tests.formats.samples import NINJS, NOON

WIRE_STORY = {
    "type": "article",
    "id": "urn:wire:1",
    "published": NOON,
    "title": "Dam opens",
    "text": "Gates rose.\n\nWater fell.",
    "genre": "opinion",
    "updated": "2024-03-13T15:00:00Z",
    "version": "3",
    "embargoed": "2024-03-14T00:00:00Z",
    "status": "usable",
}
NINJS_1 = {
    "uri": "urn:wire:1",
    "version": "3",
    "firstcreated": NOON,
    "versioncreated": "2024-03-13T15:00:00Z",
    "embargoed": "2024-03-14T00:00:00Z",
    "pubstatus": "usable",
    "genre": [{"name": "Opinion"}],
    "headline": "Dam opens",
    "body_text": "Dam opens\nGates rose.\n\nWater fell.",
}
NINJS_2 = json.loads(json.dumps(NINJS).replace("embargoedUntil", "embargoed").replace("contentType", "contenttype"))


def newsml(embargo="<embargoed>2024-03-14T00:00:00Z</embargoed>", status="stat:usable", kind="text"):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="urn:wire:1" version="3">
      <itemMeta><itemClass qcode="ninat:{kind}"/><versionCreated>2024-03-13T10:00:00-05:00</versionCreated>
        <firstCreated>{NOON}</firstCreated>{embargo}<pubStatus qcode="{status}"/></itemMeta>
      <contentMeta><genre qcode="genre:Opinion"/><headline> Dam opens</headline></contentMeta>
      <contentSet><inlineXML><nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><title>Dam</title></head><body>
        <body.head><hedline><hl1>Dam opens</hl1></hedline><byline>By Ann Lee</byline></body.head>
        <body.content><p>Gates
          rose.</p><media><media-caption>A dam.</media-caption></media><p>Water fell.</p></body.content>
      </body></nitf></inlineXML></contentSet></newsItem>"""


IN_A_MESSAGE = f'<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>{newsml()}</itemSet></newsMessage>'


@pytest.mark.parametrize(
    "content",
    [NINJS, NINJS_1, {name.lower(): value for name, value in NINJS_2.items()}, [NINJS], newsml(), IN_A_MESSAGE],
)
def test_a_wire_story_is_the_same_in_every_standard(content):
    assert records(content) == [WIRE_STORY]


@pytest.mark.parametrize("status", ["withheld", "canceled"])
@pytest.mark.parametrize(
    "rest", [{}, {"versioncreated": "soon"}, {"headline": "x" * 9000, "body_html": "<b>" * 900, "firstcreated": NOON}]
)
def test_a_takedown_gets_through_whatever_else_is_wrong(status, rest):
    assert records({"uri": "a", "pubstatus": status} | rest) == [{"type": "article", "id": "a", "status": status}]


def test_a_kill_keeps_no_text():
    assert "Gates" not in str(records(NINJS | {"pubStatus": "canceled"}))


def test_only_usable_items_are_published():
    for held in (newsml(embargo="<embargoed/>"), newsml(status="imext:draft"), newsml(status="stat:withheld")):
        assert column(records(held), "status") == ["withheld"]
    assert "imext:draft" in results(newsml(status="imext:draft"))[1][1].text


def test_what_is_not_text_is_skipped_with_a_reason():
    assert skips(newsml(kind="picture")) == skips(NINJS | {"type": "picture"}) == ["not text (picture)"]
    assert skips({"uri": "a"}) == ["no text"]
    assert skips({"uri": "a", "headline": "Dam", "representationtype": "partial"}) == ["a partial copy with no body"]


def test_a_message_gives_one_result_for_each_value():
    values = [WIRE_STORY, NINJS, NINJS | {"type": "video"}, {"uri": "a", "pubstatus": "canceled"}, 7]
    for payload in (json.dumps(values), "\n".join(map(json.dumps, values))):
        found = list(decode_message(payload.encode(), "article"))
        assert [json.loads(dump_record(record)) for record in found[:2]] == [WIRE_STORY] * 2
        assert [str(found[2]), type(found[3]), type(found[4])] == ["not text (video)", Notice, BadRecordError]


def test_a_message_takes_its_kind_from_the_topic_and_loses_its_authors_address():
    [comment] = decode_message(b'{"id": 1, "published": 1710331200, "text": "Hi", "author": "192.0.2.7"}', "comment")
    assert isinstance(comment, Comment) and b"192.0" not in dump_record(comment) and comment.writer


@pytest.mark.parametrize(
    ("payload", "cause"), [(None, "null"), (b"", "empty"), (b" \n", "empty"), (b"\xff", "not JSON")]
)
def test_a_message_with_nothing_in_it_is_an_error(payload, cause):
    [error] = decode_message(payload, "article")
    assert isinstance(error, BadRecordError) and cause in str(error)


def test_two_feeds_may_use_the_same_id():
    first, second = (
        records(rss(item("417"), link=link))[0]["id"] for link in ("https://a.example", "http://b.example/")
    )
    assert (first, second) == ("a.example:417", "b.example:417")


def test_an_edit_keeps_the_id():
    link = "<link>https://post.example/dam</link>"
    for guid in ("417", ""):
        assert len(set(column(records(rss(item(guid, "One", more=link), item(guid, "Two", more=link))), "id"))) == 1
    assert len(set(column(records(rss(item("", "One"), item("", "Two"), item("", "One"))), "id"))) == 2


def test_rss_prefers_the_full_text():
    more = (
        "<media:description>A photo.</media:description><description>Gates &lt;b&gt;rose&lt;/b&gt;.</description>"
        "<content:encoded><![CDATA[<p>Gates rose at dawn.</p>]]></content:encoded>"
        "<link>javascript:alert(1)</link><category>Opinion</category>"
    )
    assert records(rss(item(more=more))) == [
        {"type": "article", "id": "post.example:417", "published": NOON, "title": "Dam opens"}
        | {"text": "Gates rose at dawn.", "abstract": "Gates rose.", "source": "Harbour Post", "genre": "opinion"}
    ]


def test_a_summary_that_is_cut_off_gives_only_its_whole_sentences():
    more = "<description>The gates were opened. Then Gov. Ortiz told the [&#8230;]</description>"
    assert column(records(rss(item(more=more))), "text") == ["The gates were opened."]


def test_a_bad_item_loses_nothing_around_it():
    feed = rss(item("1"), item("2", more=f"<description><![CDATA[{'<b>' * 900}]]></description>"), item("3"))
    assert column(usable(feed), "id") == ["post.example:1", "post.example:3"]
    assert [line for line, _ in faults(feed)] == [3]


def test_rss_1():
    feed = f"""<rdf:RDF
      xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
      xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Post</title></channel>
      <item rdf:about="https://post.example/dam">
        <title>Dam opens</title><dc:date>{NOON}</dc:date></item></rdf:RDF>"""
    [found] = records(feed)
    assert (found["url"], found["published"], found["source"]) == ("https://post.example/dam", NOON, "Post")


def test_atom():
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"
      xml:lang="en">
      <title>Post</title><link href="https://post.example/"/><at:deleted-entry ref="6" when="{NOON}"/>
      <entry><id>7</id><title>Why &lt;b&gt; is bold</title><link rel="edit" href="/edit"/><link href="/dam"/>
        <published>{NOON}</published><updated>2024-03-15T00:00:00Z</updated><content type="xhtml">
        <x:div xmlns:x="http://www.w3.org/1999/xhtml"><x:p>One.</x:p><x:script/><x:p>1 &lt; 2.</x:p></x:div>
      </content></entry></feed>"""
    assert records(feed) == [
        {"type": "article", "id": "post.example:7", "published": NOON, "title": "Why <b> is bold"}
        | {"text": "One.\n\n1 < 2.", "url": "https://post.example/dam", "source": "Post", "language": "en"}
        | {"updated": "2024-03-15T00:00:00Z"},
        {"type": "article", "id": "post.example:6", "status": "withheld", "updated": NOON},
    ]


def test_json_feed():
    assert records(samples.JSON_FEED) == [
        {"type": "article", "id": "post.example:417", "published": NOON, "text": "1 <b> 2."}
        | {"url": "https://post.example/dam", "source": "Harbour Post", "genre": "sponsored"}
    ]
    assert skips(samples.JSON_FEED) == ["a blank id", "no date"]


def test_guardian_content():
    story, expired = records(samples.GUARDIAN)
    assert [story[name] for name in ("title", "text", "published", "genre")] == [
        "Dam opens",
        "Gates rose.",
        NOON,
        "opinion",
    ]
    assert expired["status"] == "withheld"
    assert skips(samples.GUARDIAN) == ["not text (video)"]
    assert records(samples.GUARDIAN["response"]["results"]) == [story, expired]


def test_nyt_article_search():
    [story] = records(samples.NYT)
    assert [story[name] for name in ("id", "published", "text", "genre")] == [
        "nyt:5a",
        NOON,
        "The gates were opened.",
        "opinion",
    ]


@pytest.mark.parametrize("name", ["NINJS", "JSON_FEED", "GUARDIAN", "NYT", "DISCUSSION", "COMMUNITY", "CORAL", "TALK"])
def test_a_field_of_the_wrong_shape_never_crashes(name):
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    document = copy.deepcopy(getattr(samples, name))
    for holder, key in list(places(document)):
        right = holder[key]
        for holder[key] in (None, "", "http://[", -1.5, True, [], [[]], {}, {"a": []}):
            assert all(found.id for _, found in results(document) if isinstance(found, Article | Comment))
        holder[key] = right


def test_damaged_xml_never_crashes():
    chance = random.Random(6)
    for document in (newsml(), IN_A_MESSAGE, rss(item(), item("2"))):
        for _ in range(150):
            start = chance.randrange(1, len(document))
            damaged = (
                document[:start] + chance.choice(["", "<", "&#0;", "<a:b/>"]) + document[start + chance.randrange(30) :]
            )
            assert all(found.id for _, found in results(damaged) if isinstance(found, Article))
