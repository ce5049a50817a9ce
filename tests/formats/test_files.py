"""Files as people save them, and files that are broken or hostile."""

import gzip
import json

import pytest

from socialtl.formats.read import gzip as gzip_files, json as json_files, reader, results as read_results
from socialtl.formats.read.results import Remark
from tests.formats.reading import column, disqus, faults, item, records, results, rss, usable

ROWS = [
    {"type": "article", "id": "1", "published": "2024-03-04", "title": "Café fire, it’s out"},
    {"type": "article", "id": "2", "published": "2024-03-25", "title": "Port reopens"},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
TABLE = 'id,published,title\n1,2024-03-04,"Café fire, it’s out"\n2,2024-03-25,Port reopens\n'
TOML = '[[event]]\nid = "fire"\ntitle = "Café fire"\nkeywords = ["harbour", "fire"]\n'
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n{text}\n  \n",
    "gzip": lambda text: gzip.compress(text.encode("utf-8-sig")),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "clean",
    [LINES, json.dumps(ROWS, indent=1), TABLE, TOML, '<?xml version="1.0"?>\n' + rss(item(title="Café"))],
    ids=["lines", "array", "table", "toml", "xml"],
)
def test_how_a_file_is_saved_changes_nothing(clean, save):
    assert records(save(clean)) == records(clean) != []


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        json.dumps(ROWS),
        json.dumps([row | {"id": float(row["id"])} for row in ROWS]),
        "".join(json.dumps(row, indent=2) + "\n" for row in ROWS),
        TABLE.encode("cp1252"),
        TABLE.replace("é", "e\u0301"),
        "sep=;\nID;Published;TITLE;\n1;04.03.2024;Café fire, it’s out;\n;;;\n2;25.03.2024;Port reopens;\n",
        "Export, by id\n\ntitle\tid\tpublished\nCafé fire, it’s out\t1.0\t3/4/2024\nPort reopens\t2.0\t3/25/2024",
        'id, published, title, email\n1, 45355, "Café fire, it’s out", a@b.example\n2, 25 Mar 2024, Port reopens, NULL',
        TABLE.replace("\n2,", "\nid,published,title\n2,"),
    ],
)
def test_the_same_records_in_other_shapes(content):
    assert records(content) == ROWS


def test_another_encoding_is_remarked_on_and_can_be_named():
    assert "windows-1252" in results(TABLE.encode("cp1252"))[-1][1].text
    russian = "id,published,title\n1,2024-03-04,Пожар\n".encode("cp1251")
    assert column(records(russian, encoding="cp1251"), "title") == ["Пожар"]
    assert "--encoding" in faults(LINES.encode("cp1252"))[0][1]
    assert records(LINES.encode("cp1252"), encoding="cp1252") == ROWS


def test_a_table_that_does_not_show_its_date_order_asks_for_it():
    table = "id,published,title\n1,03/04/2024,Fire\n"
    assert "--date-order" in faults(table)[0][1]
    assert column(records(table, date_order="dmy"), "published") == ["2024-04-03"]


def test_a_removal_gets_through_an_unreadable_date():
    assert records("id,published,title,status\n1,03/04/2024,Fire,Canceled\n") == [
        {"type": "article", "id": "1", "status": "canceled"}
    ]


def test_a_table_of_comments_is_known_by_its_columns():
    header = "Id;Article ID;Published;Text;Upvotes;Editor's pick;Events;Author\n"
    table = header + "7;a;2024-03-04;None;1.234;TRUE;x, y;a@b.example\n"
    [comment] = records(table)
    assert comment.pop("author_id").startswith("blake2b:")
    assert comment == {
        **{"type": "comment", "id": "7", "article_id": "a", "published": "2024-03-04", "text": "None"},
        **{"upvotes": 1234, "editors_pick": True, "events": ["x", "y"]},
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('9,2024-03-04,"Never closed', "quotation mark"),
        ("9,2024-03-04,Fire, then flood", "4 cells under a header of 3"),
        ("1.23457E+17,2024-03-04,Fire", "rounded"),
    ],
)
def test_a_bad_row_loses_nothing_around_it(row, cause):
    table = TABLE.replace("\n2,", f"\n{row}\n2,")
    [(line, message)] = faults(table)
    assert line == 3 and cause in message
    assert usable(table) == ROWS


def test_a_row_that_is_cut_off_is_not_taken_without_its_status():
    assert faults("id,published,text,status\n1,2024-03-04,Rude wo") == [(2, "the file ends in the middle of this row")]


def test_tsv_need_not_quote():
    table = 'id\tpublished\ttext\n1\t2024-03-04\t"We will," he said.\n2\t2024-03-04\t"Never closed\n3\t2024-03-04\tEnd'
    assert column(records(table + "\n"), "text") == ['"We will," he said.', '"Never closed', "End"]


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    "bad",
    [
        b'{"id": "\xff"}',
        b'{"id": NaN}',
        b"[" * 100_000,
        b'{"id": "cut',
        b"null",
        b"oops",
        b'{"title": "%s"}' % (b"x" * 2**21),
    ],
    ids=["bytes", "NaN", "deep", "cut", "null", "word", "huge"],
)
def test_a_bad_line_loses_nothing_around_it(bad, position):
    lines = LINES.encode().splitlines()
    lines.insert(position, bad)
    content = b"\n".join(lines)
    assert usable(content, name="a.jsonl") == ROWS
    assert [line for line, _ in faults(content, name="a.jsonl")] == [position + 1]


def test_a_bad_item_of_an_array_is_numbered():
    assert faults([ROWS[0], 5, ROWS[1]]) == [(" item 2", "a record must be a JSON object")]


def test_sizes_are_limited(monkeypatch):
    for module in (read_results, reader, json_files):
        monkeypatch.setattr(module, "DOCUMENT_BYTES", 2**20)
    long = "x" * 3 * 2**20
    for document in (TABLE + long, rss(item(title=long)), json.dumps([long], indent=1)):
        assert faults(document) == [(0, "larger than 1 MiB: split it, or use JSON Lines")]
    assert faults(LINES + long + "\n" + LINES) == [(3, "the line is longer than 1 MiB")]
    assert usable(LINES + long + "\n" + LINES) == ROWS * 2


def test_a_gzip_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(gzip_files, "FREE_BYTES", 2**20)
    assert "times its size" in faults(gzip.compress(LINES.encode() + b" " * 2**23))[0][1]


def test_what_comes_before_the_damage_in_gzip_is_kept():
    cut = gzip.compress(LINES.encode())[:-6]
    assert usable(cut) == ROWS
    assert "cut short" in faults(cut)[0][1]


def test_xml_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    for entity in (f'SYSTEM "{secret.as_uri()}"', '"aaaa"'):
        feed = f"<!DOCTYPE rss [<!ENTITY x {entity}>]>" + rss(item(title="&x;"))
        assert [str(found) for _, found in results(feed)] == ["the XML declares entities, which are refused as unsafe"]
    (definitions := tmp_path / "a.dtd").write_text('<!ENTITY x "hidden">')
    feed = f'<!DOCTYPE rss SYSTEM "{definitions.as_uri()}">' + rss(item(title="&x;"))
    assert column(records(feed), "title") == ["&x;"]


def test_the_usual_faults_of_feeds_are_mended():
    feed = rss(item(title="AT&T&nbsp;caf&eacute;\x0b &#8217; <![CDATA[&amp;]]>"))
    assert column(records(feed), "title") == ["AT&T café ’ &"]


def test_xml_keeps_its_declared_encoding():
    feed = '<?xml version="1.0" encoding="windows-1252"?>' + rss(item(title="It’s"))
    assert column(records(feed.encode("cp1252")), "title") == ["It’s"]


def test_of_broken_xml_only_whole_items_are_kept():
    export = disqus("<isSpam>false</isSpam>", "<isSpam>true</isSpam>")
    cut = export[: export.index("<isSpam>true")]
    assert column(usable(cut), "id") == ["disqus:1"]
    assert "the XML is broken" in faults(cut)[0][1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x00", "save the sheet as CSV"),
        ("<!DOCTYPE html><p>Sign in", "a web page"),
        ("<sitemap/>", "<sitemap> is not RSS"),
        ("Caption,Taken\nFire,2024-03-04\n", "--column"),
        ("id,text,Text\n1,a,b\n", "`text` more than once"),
        ("[[event]]\nid = fire\n", "line 2"),
        ('[\n {"id": 1', "line 2"),
        ({"response": {"status": "error", "message": "Bad key"}}, "error reply"),
        ({"stories": ROWS}, "no known format"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(content, cause):
    [(_, message)] = faults(content)
    assert cause in message


def test_toml_as_people_type_it():
    text = '[Event]\nID = "fire"\nKeywords = "harbour, fire"\nstart = "13 March 2024"\ntimezon = "Asia/Tokyo"\n'
    [event] = records(text)
    assert (event["keywords"], event["start"]) == (["harbour", "fire"], "2024-03-13")
    assert results(text)[0][1] == Remark("the unknown key `timezon` is ignored (is it `timezone`?)")


@pytest.mark.parametrize(
    ("title", "cause"),
    [(b"One<br>two", "broken"), (b"3 < 5", "broken"), (b"Caf\xe9", "--encoding"), (b"&#0;", "broken")],
)
def test_a_broken_item_of_xml_loses_nothing_around_it(title, cause):
    feed = rss(item("1"), item("2", "HERE"), item("3", "Café")).encode().replace(b"HERE", title)
    assert column(usable(feed), "title") == ["Dam opens", "Café"]
    [(line, message)] = faults(feed)
    assert line == 3 and cause in message
