import pytest

from socialtl.formats.read.linking import address_key
from tests.formats import samples
from tests.formats.reading import column, disqus, item, records, results, rss, skips
from tests.formats.samples import NOON


@pytest.mark.parametrize(
    ("document", "scope"),
    [(samples.DISCUSSION, "guardian"), (samples.COMMUNITY, "nyt"), (samples.CORAL, "coral"), (samples.TALK, "coral")],
)
def test_votes_picks_replies_and_moderation_carry_over(document, scope):
    first, reply = records(document)
    first.pop("author_id", None)
    assert first == {
        **{"type": "comment", "id": f"{scope}:1", "published": NOON, "text": "Good.", "author": "Ann"},
        **{"article_id": "https://paper.example/world/dam", "upvotes": 8, "editors_pick": True, "status": "approved"},
    }
    assert (reply["parent_id"], reply["status"], reply["editors_pick"]) == (first["id"], "rejected", False)


def test_nyt_version_2_gets_ids_that_differ_and_last():
    def page(votes):
        common = {"commentSequence": 1, "status": "approved", "commentBody": "Good.", "recommendations": votes}
        return {"results": {"comments": [common | {"approveDate": when} for when in ("1710331200", "1710331300")]}}

    ids = column(records(page(1)), "id")
    assert ids == column(records(page(9)), "id") and len(set(ids)) == 2


def test_disqus_spam_and_deleted_posts_are_never_approved():
    flags = "<isDeleted>{}</isDeleted><isSpam>{}</isSpam>".format
    found = records(
        disqus(flags("false", "false"), flags("false", "true"), flags("true", "false"), flags("?", "false"))
    )
    assert column(found, "status") == ["approved", "rejected", "deleted", "pending"]
    assert found[0]["text"] == "Open it.\n\nNow." and "text" not in found[2]
    assert "mail.example" not in str(found) and "192.0.2" not in str(found)


def wordpress_comment(number, approved="1", more=""):
    return (
        f"<wp:comment><wp:comment_id>{number}</wp:comment_id><wp:comment_author>Ann</wp:comment_author>"
        "<wp:comment_author_email>ann@mail.example</wp:comment_author_email>"
        "<wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_date>2024-03-13 23:00:00</wp:comment_date>"
        "<wp:comment_date_gmt>2024-03-13 12:00:00</wp:comment_date_gmt>"
        "<wp:comment_content>One\nTwo</wp:comment_content>"
        f"<wp:comment_approved>{approved}</wp:comment_approved>{more}</wp:comment>"
    )


def test_wordpress():
    body = '[caption id="a"]<img src="a">A dam.[/caption]Gates rose [sic].\n\n[gallery ids="1"]Water fell.'
    export = rss(
        item(
            "https://post.example/?p=4",
            more=f"<content:encoded><![CDATA[{body}]]></content:encoded><wp:status>publish</wp:status>"
            "<wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>"
            + wordpress_comment(1, more="<wp:comment_parent>0</wp:comment_parent>")
            + wordpress_comment(2, "0", "<wp:comment_parent>1</wp:comment_parent>")
            + wordpress_comment(3, "spam")
            + wordpress_comment(4, more="<wp:comment_type>pingback</wp:comment_type>"),
        ),
        item("5", more="<wp:post_type>attachment</wp:post_type>"),
    )
    post, *comments = records(export)
    assert (post["text"], post["published"]) == ("Gates rose [sic].\n\nWater fell.", NOON)
    assert comments[0] == {
        **{"type": "comment", "id": f"{post['id']}#comment-1", "published": NOON, "text": "One\n\nTwo"},
        **{"article_id": post["id"], "author": "Ann", "status": "approved"},
    }
    assert column(comments, "status") == ["approved", "pending", "rejected"]
    assert comments[1]["parent_id"] == comments[0]["id"]
    assert skips(export) == ["not a reader's comment (pingback)", "not a post (attachment)"]


@pytest.mark.parametrize(
    "why", ["<wp:status>draft</wp:status>", "<wp:status>publish</wp:status><wp:post_password>x</wp:post_password>"]
)
def test_a_post_that_is_not_public_shows_neither_itself_nor_its_comments(why):
    post, comment = records(rss(item(more=why + wordpress_comment(1))))
    assert post == {"type": "article", "id": "post.example:417", "status": "withheld"}
    assert comment["status"] == "pending"


def test_a_feed_of_comments_does_not_become_articles():
    [(_, error)] = results(rss(item()), kind="comment")
    assert "quoted as news" in str(error)


def test_addresses_match_only_for_the_same_page():
    same = ["https://post.example/café", "HTTP://www.Post.example:80/caf%C3%A9/?utm_medium=rss#comments"]
    others = ["https://post.example/Café", "https://post.example/café?p=1", "https://post.example/café?p=2"]
    assert len(set(map(address_key, same))) == 1
    assert len(set(map(address_key, same + others))) == 4
    assert {address_key(text) for text in (None, "417", "ftp://post.example", "http://[", "https://")} == {None}
