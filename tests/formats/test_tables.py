import pytest

from socialtl.formats.read.results import Remark
from tests.formats.reading import column, faults, records, results, usable

TEXT = "Crews drained the lock."


def remarks(content, **options):
    return [found.text for _, found in results(content, **options) if isinstance(found, Remark)]


@pytest.mark.parametrize(
    "header",
    [
        "Headline,Link,Date,Body",
        "title,url,published,summary",
        "webTitle,webUrl,webPublicationDate,fields.bodyText",
        "headline.main,web_url,pub_date,lead_paragraph",
        "post_title,permalink,post_date,post_content",
    ],
)
def test_the_usual_headings_of_articles(header):
    (found,) = records(f"{header}\nLock,https://quay.example/lock,2024-03-13,<p>{TEXT}</p>\n")
    assert found["id"] == found["url"] == "https://quay.example/lock"
    assert (found["type"], found["title"], found["published"], found["text"]) == ("article", "Lock", "2024-03-13", TEXT)


@pytest.mark.parametrize(
    "header",
    [
        "Name,Date,Likes,isPinned,Comment",
        "userDisplayName,createDate,recommendations,editorsSelection,commentBody",
        "displayName,isoDateTime,numRecommends,isHighlighted,commentText",
    ],
)
def test_the_usual_headings_of_comments(header):
    rows = ["Ada,2024-03-13,4,True,Fish &amp; eels<br/>died.", "Bo,2024-03-13,0,False,No."]
    first, second = records("\n".join([header, *rows, ""]))
    assert (first["type"], first["author"], first["upvotes"], first["editors_pick"]) == ("comment", "Ada", 4, True)
    assert first["text"] == "Fish & eels\n\ndied."
    assert first["id"] != second["id"]
    assert records("\n".join([header, rows[1], ""])) == [second]  # an id does not depend on the row's place


def test_a_sources_moderation_is_obeyed():
    table = "comment_ID,comment_date_gmt,comment_content,comment_approved,isSpam\n" + "".join(
        f"{number},2024-03-13 12:00:00,Hello,{approved},{spam}\n"
        for number, (approved, spam) in enumerate([(1, "false"), (0, "false"), ("trash", ""), (1, "true")])
    )
    assert column(records(table), "status") == ["approved", "pending", "rejected", "rejected"]
    assert records(table)[0]["published"] == "2024-03-13T12:00:00Z"


def test_other_headings_are_named_and_can_be_mapped():
    table = f"id,published,title,Copy,Desk\n1,2024-03-13,Lock,{TEXT},News\n"
    assert "`Copy`, `Desk`" in remarks(table)[0]
    assert column(records(table, columns={"text": "copy"}), "text") == [TEXT]
    assert "`Copy`" not in remarks(table, columns={"text": "copy"})[0]


def test_a_native_heading_beats_a_usual_one():
    (found,) = records(f"id,date,published,body,text,comment\n1,2020-01-01,2024-03-13,No,{TEXT},Checked\n")
    assert (found["type"], found["published"], found["text"]) == ("article", "2024-03-13", TEXT)


def test_a_faulty_optional_field_costs_only_itself():
    table = "id,article_id,published,text,upvotes\n1,a,2024-03-13,Hello,many\n2,a,2024-03-13,Hello,n/a\n"
    assert column(records(table), "upvotes") == [None, None]
    assert remarks(table) == ["`upvotes` is faulty in 1 of the records, which are kept without it"]
    line = '{"id": "c", "published": "2024-03-13", "text": "NaN", "upvotes": NaN, "parent_id": NaN}\n'
    assert column(records(line * 2, kind="comment"), "text") == ["NaN", "NaN"]


def test_two_stray_quotation_marks_swallow_no_rows():
    rows = [f"{number},2024-03-13,Row {number}" for number in range(50)]
    rows[1], rows[48] = '1,2024-03-13,"Row 1', '48,2024-03-13,Row 48"'
    table = "\n".join(["id,published,text", *rows, ""])
    assert [place for place, _ in faults(table)] == [3]
    assert len(usable(table)) == 49


def test_one_stray_byte_garbles_nothing_else():
    table = "id,published,text\n1,2024-03-13,Núñez paid ".encode() + b"\xa35.\n"
    assert column(records(table), "text") == ["Núñez paid £5."]
    assert "windows-1252" in remarks(table)[0]


def test_a_line_break_in_a_cell_is_no_stray_quotation():
    table = 'title,url,published,text\n"Lock\nfails",https://quay.example/1,2024-03-13,"One, two."\n'
    assert column(records(table), "title") == ["Lock\nfails"]


def test_a_derived_id_does_not_depend_on_how_the_table_is_saved():
    rows = ["Zoë,2024-03-25,Open it.", "Zoe\u0308,25/03/2024,Open\xa0it."]
    assert len({records(f"Name,Date,Comment\n{row}\n")[0]["id"] for row in rows}) == 1


@pytest.mark.parametrize(
    "table", ["id,status,updated\na,cancelled,03/04/2024", "action,article,updated\nveto,a,03/04/2024"]
)
def test_a_takedown_gets_through_with_a_time_that_cannot_be_read(table):
    [takedown] = records(table, kind="control" if "veto" in table else "article")
    assert "updated" not in takedown and (takedown.get("status") or takedown["action"]) in ("canceled", "veto")
