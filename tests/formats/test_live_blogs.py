import json

import pytest

from socialtl.formats.read.messages import decode_message, indexed_results
from socialtl.records import dump_record
from tests.formats.reading import column, faults, item, records, rss

BLOG = "https://quay.example/live"
START = "2024-03-11T08:00:00Z"
POSTS = [("2024-03-12T10:00:00Z", "Divers raised the barge."), (START, "A barge sank in the lock.")]


def html(shape, before=""):
    return before + "".join(shape.format(time=time, text=text, day=time[8:10]) for time, text in POSTS)


def native(markup):
    return {"id": BLOG, "published": START, "updated": POSTS[0][0], "title": "Lock: live", "html": markup}


ARTICLES = html('<article><header><time datetime="{time}">10.00</time></header><p>{text}</p></article>')
GUARDIAN = {"id": BLOG, "type": "liveblog", "webTitle": "Lock: live", "webPublicationDate": START}
BLOCKS = [{"id": f"5f{time[8:10]}ab", "firstPublishedDate": time, "bodyHtml": f"<p>{text}</p>"} for time, text in POSTS]
SCHEMA = {
    "@type": "LiveBlogPosting",
    "url": BLOG,
    "headline": "Lock: live",
    "datePublished": START,
    "liveBlogUpdate": [{"@type": "BlogPosting", "datePublished": time, "articleBody": text} for time, text in POSTS],
}


def entry(number, time, text, replaces=None):
    meta = f"<wp:commentmeta><wp:meta_key>liveblog_replaces</wp:meta_key><wp:meta_value>{replaces}</wp:meta_value>"
    return (
        f"<wp:comment><wp:comment_id>{number}</wp:comment_id><wp:comment_date_gmt>{time[:-1]}</wp:comment_date_gmt>"
        f"<wp:comment_content>{text}</wp:comment_content><wp:comment_approved>liveblog</wp:comment_approved>"
        f"<wp:comment_type>liveblog</wp:comment_type>{meta + '</wp:commentmeta>' if replaces else ''}</wp:comment>"
    )


def wordpress(*more):
    entries = [entry(2 - place, *post) for place, post in enumerate(POSTS)]
    return rss(item(BLOG, when=START, more="<wp:status>publish</wp:status>" + "".join([*entries, *more])))


ON_THE_TOPIC = {
    "articles": native(ARTICLES),
    "list": native("<ol>" + html('<li><time datetime="{time}">10.00</time> – {text}</li>') + "</ol>"),
    "headings": native(html('<h3><time datetime="{time}">10.00</time></h3><p>{text}</p>')),
    "microdata": native(
        html('<div itemprop="liveBlogUpdate"><meta itemprop="datePublished" content="{time}"><p>{text}</p></div>')
    ),
    "blocks": GUARDIAN | {"blocks": {"body": BLOCKS}},
    "blocks as html": GUARDIAN
    | {
        "fields": {
            "body": html(
                '<div id="block-5f{day}ab" class="block"><p class="block-time published-time"><time datetime="{time}">'
                '10.00</time></p><div class="block-elements"><p>{text}</p></div><p class="block-time updated-time">'
                'Updated <time datetime="2024-03-14T09:00:00Z">at 9.00</time></p></div>'
            )
        }
    },
    "schema.org": {"@graph": [{"@type": "WebSite"}, SCHEMA]},
    "ninjs": {"uri": BLOG, "firstcreated": START, "headline": "Lock: live", "body_html": ARTICLES},
}
FORMS = ON_THE_TOPIC | {
    "page": f'<!doctype html><script type="application/ld+json">{json.dumps(SCHEMA)}</script><p>Menu</p>',
    "plain page": f'<html><link rel="canonical" href="{BLOG}"><h1>Lock: live</h1>{ARTICLES}',
    "feed": rss(item(BLOG, when=START, more=f"<content:encoded><![CDATA[{ARTICLES}]]></content:encoded>")),
    "wordpress": wordpress(),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_each_post_is_an_article(content):
    blog, *posts = records(content)
    assert (blog["id"], blog["live"], blog.get("text")) == (BLOG, "all", None)
    assert sorted((post["published"], post["text"]) for post in posts) == sorted(POSTS)
    assert column(posts, "part_of") == [BLOG, BLOG] and len(set(column(posts, "id"))) == 2


@pytest.mark.parametrize("content", ON_THE_TOPIC.values(), ids=ON_THE_TOPIC)
def test_the_topic_reads_them_as_files_do(content):
    decoded = decode_message(json.dumps(content).encode(), "article")
    assert [json.loads(dump_record(one)) for one in decoded] == records(content)


def test_posts_move_no_other_records_index():
    payload = json.dumps([native(ARTICLES), {"id": "b", "published": START, "text": "Next."}]).encode()
    indexes = {one.id: index for index, one in indexed_results(payload, "article")}
    assert (indexes[BLOG], indexes["b"], len(set(indexes.values()))) == (0, 1, 4)


def test_both_of_the_guardians_forms_give_the_same_ids():
    assert column(records(FORMS["blocks"]), "id") == column(records(FORMS["blocks as html"]), "id")


def test_an_unpublished_block_is_taken_down():
    found = records(GUARDIAN | {"blocks": {"body": [BLOCKS[0] | {"published": False}, BLOCKS[1]]}})
    assert (found[1]["status"], found[1].get("text")) == ("withheld", None)


def test_wordpress_edits_and_deletes_an_entry_by_adding_one():
    later = "2024-03-13T09:00:00Z"
    _, first, second = records(wordpress(entry(3, later, "A tug sank in the lock.", 1), entry(4, later, "", 2)))
    assert (first["published"], first["text"]) == (START, "A tug sank in the lock.")
    assert second["status"] == "withheld"


@pytest.mark.parametrize(
    "around",
    [
        '<p><time datetime="2024-03-11T08:00">Monday</time></p><p>Updated <time datetime="2024-03-12T08:00"/></p>',
        '<div id="block-system-main"><time datetime="2024-03-11T08:00"/><p>Divers came.</p></div>',
        f"<aside>{ARTICLES}</aside>",
        f'<ol class="comment-list">{ARTICLES}</ol>',
    ],
)
def test_other_times_make_no_posts(around):
    assert len(records(native(f"<article>{around}<p>A barge sank.</p></article>"))) == 1


def test_a_page_with_no_live_blog_is_refused():
    assert "web page" in faults("<html><p>A barge sank.</p></html>")[0][1]
