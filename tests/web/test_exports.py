import json
import random
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape
from typing import get_args
from xml.etree import ElementTree

import feedparser
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from socialtl.formats.write import display
from socialtl.formats.write.chart import Chart
from socialtl.formats.write.registry import EXPORTS
from socialtl.formats.write.timeline import gather
from socialtl.records import Overview, ShownComment, Subject, Volume
from stream.cli.output import Format, LiveOutput, Output
from stream.page_settings import PageSettings
from tests.web.story import (
    ENTRIES,
    HOSTILE,
    HOSTILE_ENTRIES,
    HOSTILE_OVERVIEW,
    OVERVIEW,
    day,
    entry,
    long_story,
    sentence,
)

ATOM = "{http://www.w3.org/2005/Atom}"
PLAIN = display.one_line(HOSTILE)
ONE_LINK = {"https://post.example/a)%22%3E%3Cscript%3Ehit()%3C/script%3E"}


def export(name, entries=ENTRIES, overviews=(OVERVIEW,)):
    return EXPORTS[name].write(gather(entries, {}, overviews))


def tags_and_links(html):
    tree = LexborHTMLParser(html)
    return {node.tag for node in tree.css("body *")}, {node.attributes["href"] for node in tree.css("a")}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("We will rebuild.", "“We will rebuild.”"),
        ("“We will rebuild.", "“We will rebuild.”"),
        ("We will rebuild.”", "“We will rebuild.”"),
        ("“We will rebuild.”", "“We will rebuild.”"),
        ("We will rebuild,” she said.", "“We will rebuild,” she said."),
        ('We will rebuild," she said.', '"We will rebuild," she said.'),
        ('"We will rebuild.', '"We will rebuild."'),
        ("She said: “We will rebuild.", "She said: “We will rebuild.”"),
        ('She said: "We will rebuild.', 'She said: "We will rebuild."'),
        ("“It is over,” she said, “and we will rebuild.", "“It is over,” she said, “and we will rebuild.”"),
        ("It is over,” she said, “and we will rebuild.", "“It is over,” she said, “and we will rebuild.”"),
        ('It is over," she said, "and we will rebuild.', '"It is over," she said, "and we will rebuild."'),
        ("They call it “the wall” here.", "“They call it “the wall” here.”"),
    ],
)
def test_a_piece_of_a_quotation_gains_the_marks_that_it_lacks(text, shown):
    assert display.wording(sentence("s", text, "t", quoted=True)) == shown
    assert display.wording(sentence("s", text, "t")) == text


@pytest.mark.parametrize("name", [name for name in get_args(Format) if name != "jsonl"])
def test_every_format_shows_quotations_corrections_comments_and_sources(name, capsysbinary):
    Output(PageSettings(), name).write(ENTRIES, {"fire": "Harbour fire"})
    text = capsysbinary.readouterr().out.decode()
    for part in ("“We will rebuild.”", "It was the north quay.", "round the block", "every crew", "Harbour Post"):
        assert part in text
    assert "Harbour fire" in text


@pytest.mark.parametrize("name", get_args(Format))
def test_every_format_takes_no_entries_and_several_events(name, capsysbinary):
    Output(PageSettings(), name).write([], {})
    capsysbinary.readouterr()
    Output(PageSettings(), name).write(
        [*ENTRIES, entry(0, [sentence("s", "A levee gave way.", "t")], event="flood")], {}
    )
    text = capsysbinary.readouterr().out.decode()
    assert "A levee gave way." in text and "The piers reopened." in text


@pytest.mark.parametrize("name", get_args(Format))
def test_no_format_passes_on_what_a_terminal_obeys(name, capsysbinary):
    Output(PageSettings(), name).write(HOSTILE_ENTRIES, {}, [HOSTILE_OVERVIEW])
    assert not re.search("[\x00\x1b]", capsysbinary.readouterr().out.decode())


def test_entries_and_withdrawals_print_one_at_a_time(capsys):
    for output in (LiveOutput(), LiveOutput("text")):
        output.write_entry(ENTRIES[0], "Harbour fire")
        output.write_withdrawal("fire/2024-03-01")
    first, second, *text = capsys.readouterr().out.splitlines()
    assert json.loads(first)["digest"] == ENTRIES[0].digest
    assert json.loads(second) == {"event": "fire", "day": "2024-03-01", "status": "withdrawn"}
    assert text.count("Harbour fire") == 1 and "Friday 1 March 2024 · withdrawn" in text
    assert text.index("  ● Ferries") < text.index("  ╰─ Ines: The ferry queue ran round the block.")


def test_a_thread_has_its_latest_label_on_every_day():
    assert "**Port Authority:** The Port Authority closed" in export("markdown")
    assert "**Authority:** The Port Authority closed" in export("markdown", ENTRIES[:2])


@pytest.mark.parametrize(
    "address", ["javascript:x", " JaVaScRiPt:x", "data:,x", "//x.example", "http:x", "http://[", ""]
)
def test_only_web_addresses_become_links(address):
    assert display.link_of(address) is None
    assert display.link_of(" HTTPS://x.example/a b?c=%20&d") == "HTTPS://x.example/a%20b?c=%20&d"


def test_a_sentence_is_credited_to_its_source_or_site_or_article():
    found = sentence("s", "Piers shut.", "t", url="https://www.post.example/a", title="Fire at the port")
    credits = [display.credit(found)]
    for fields in ({"source": None}, {"url": None}, {"title": "Piers shut."}, {"title": None}):
        credits.append(display.credit(found := replace(found, **fields)))
    assert credits == ["Harbour Post", "post.example", "Fire at the port", "Headline", "Article a-s"]


def test_a_slide_has_its_calendar_day_and_no_end():
    slides = json.loads(export("timelinejs"))["events"]
    assert slides[0]["start_date"] == {"year": 2024, "month": 3, "day": 1}
    assert not any("end_date" in slide or "group" in slide or slide["autolink"] for slide in slides)


def test_a_subject_is_an_era_unless_it_lasts_one_day():
    entries = [*ENTRIES[:3], replace(ENTRIES[3], subjects=(Subject(id="r", label="reopening"),))]
    eras = json.loads(export("timelinejs", entries))["eras"]
    spans = [(era["text"]["headline"], era["start_date"]["day"], era["end_date"]["day"]) for era in eras]
    assert spans == [("blaze", 1, 3), ("inquiry", 3, 4)]


def test_a_late_comment_keeps_every_id_and_leaves_other_days_alone():
    late = replace(ENTRIES[1], comments=(ShownComment(id="late", text="With what money?"),)).with_digest()
    revised = [ENTRIES[0], late, *ENTRIES[2:]]
    feeds = [feedparser.parse(export("atom", entries)).entries[::-1] for entries in (ENTRIES, revised)]
    slides = [json.loads(export("timelinejs", entries))["events"] for entries in (ENTRIES, revised)]
    for (before, after), key in ((feeds, "id"), (slides, "unique_id")):
        assert [item[key] for item in before] == [item[key] for item in after]
        assert len({item[key] for item in after}) == 4
        assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True, True]


def test_the_feed_has_what_atom_requires():
    feed = ElementTree.fromstring(export("atom"))
    for element in (feed, *feed.findall(f"{ATOM}entry")):
        assert [len(element.findall(ATOM + name)) for name in ("id", "title", "updated")] == [1, 1, 1]
        assert datetime.fromisoformat(element.findtext(f"{ATOM}updated")).tzinfo == UTC
    assert feed.findtext(f"{ATOM}author/{ATOM}name")
    second = feed.findall(f"{ATOM}entry")[-2]
    assert second.findtext(f"{ATOM}published") == "2024-03-02T10:00:00Z"
    assert second.findtext(f"{ATOM}updated") == "2024-03-02T18:30:00Z"


def test_the_live_blog_has_times_sources_and_comments():
    blog = json.loads(export("jsonld"))
    assert (blog["@type"], blog["coverageStartTime"]) == ("LiveBlogPosting", "2024-02-29T15:00:00Z")
    first = blog["liveBlogUpdate"][0]
    assert [source["url"] for source in first["citation"]] == ["https://post.example/s1", "https://post.example/s2"]
    assert [comment["author"]["name"] for comment in first["comment"]] == ["Ines", "A reader"]


def test_hostile_text_stays_text_in_feeds_slides_and_json_ld():
    feed, slides, blog = (
        export(name, HOSTILE_ENTRIES, [HOSTILE_OVERVIEW]) for name in ("atom", "timelinejs", "jsonld")
    )
    contents = [element.text for element in ElementTree.fromstring(feed).iter(f"{ATOM}content")]
    document = json.loads(slides)
    groups = [
        one["group"]
        for one in json.loads(export("timelinejs", [*HOSTILE_ENTRIES, *ENTRIES], [HOSTILE_OVERVIEW]))["events"]
    ]
    texts = [
        text for item in (document["title"], *document["events"], *document["eras"]) for text in item["text"].values()
    ]
    html = "".join([*contents, *texts, *groups])
    assert tags_and_links(html) == ({"p", "em", "strong", "small", "br", "blockquote", "a"}, ONE_LINK)
    assert all(PLAIN in LexborHTMLParser(content).text() for content in contents)
    assert not any("<" in unescape(group) for group in groups)
    assert "<" not in blog and json.loads(blog)["headline"] == PLAIN


def test_hostile_text_stays_text_in_markdown():
    markdown = export("markdown", HOSTILE_ENTRIES, [HOSTILE_OVERVIEW])
    tags, links = tags_and_links(MarkdownIt().render(markdown))
    assert (tags, links) == ({"h1", "h2", "p", "strong", "ul", "li", "blockquote", "a"}, ONE_LINK)
    assert not re.search(r"www\.|http://|a@x|{{", markdown)  # what GitHub would link, or Jekyll would run


def test_any_comment_comes_back_from_markdown_as_it_went_in():
    chance = random.Random(7)
    pieces = [*"\\`*_[]()<>#|~&!$-+=.:;{}@ ", "1", "12.", "amp;", "a", "www", "---"]
    for _ in range(300):
        text = display.one_line("".join(chance.choices(pieces, k=chance.randint(1, 8)))) or "a"
        markdown = export("markdown", [entry(0, [], [ShownComment(id="c", text=text)])])
        quoted = LexborHTMLParser(MarkdownIt().render(markdown)).css("blockquote *")
        assert [(node.tag, node.text()) for node in quoted] == [("p", text), ("p", "— A reader")]


def test_the_recap_is_the_best_days_that_have_entries():
    assert gather(ENTRIES, {}, [OVERVIEW])[0].key_days == {day(0), day(2), day(3)}
    assert not gather(ENTRIES, {})[0].key_days


def test_threads_on_the_map_differ_in_colour():
    *entries, overview = long_story(60)
    assert sorted(span.colour for span in gather(entries, {}, [overview])[0].main_threads) == list(range(8))


@pytest.mark.parametrize("span", [0, 1, 15, 16, 89, 90, 369, 370, 1459, 1460, 60_000])
def test_the_chart_holds_every_day_and_stays_small(span):
    entries = [entry(number, [sentence("s", "A thing happened.", "t")]) for number in sorted({0, span // 2, span})]
    volumes = tuple(Volume(day=day(0) + timedelta(number), articles=2, comments=0) for number in range(span + 1))
    chart = Chart(gather(entries, {}, [Overview(event="fire", title="Fire", volumes=volumes)])[0])
    assert (chart.bars()[0].day, chart.bars()[-1].day) == (day(0), day(span))
    assert chart.slot > 2 and all(0 <= bar.x <= 100.1 - chart.slot and 0 < bar.height <= 100 for bar in chart.bars())
    assert 0 <= chart.x(day(0)) <= chart.x(day(span)) <= 100


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_shows_the_headline_as_text(name):
    headed = replace(ENTRIES[0], headline="Quay <script>burns</script>", headline_article_id="a")
    written = EXPORTS[name].write(gather([headed], {}))
    assert "burns" in written and "<script>burns" not in written
