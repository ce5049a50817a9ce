"""Input that is small to send and costly to read."""

import gzip
import tracemalloc

import pytest

from socialtl.errors import BadRecordError
from socialtl.formats.read import tables, xml as xml_parsing
from socialtl.formats.read.messages import Unread, decode_message
from socialtl.formats.read.results import Alias, Remark
from socialtl.records import limits
from stream.input_report import InputReport
from tests.formats.reading import column, faults, item, results, rss, usable

KILL = b'{"id": "a", "status": "canceled"}'


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_junk_lines_are_refused_without_being_held():
    junk = b"oops\n" * 2_000_000
    [error], peak = peak_bytes(lambda: list(decode_message(junk, "article")))
    assert "not JSON" in str(error)
    assert peak < 20 * len(junk)  # orjson reserves 12 times the size, and touches none of it


def test_a_takedown_is_found_after_junk_until_the_faults_reach_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FAULTS", 2_000)
    *errors, notice = decode_message(b"oops\n" * 1_999 + KILL, "article")
    assert (len(errors), notice.status) == (1_999, "canceled")
    notice, *errors, last = decode_message(KILL + b"\noops" * 50_000, "article")
    assert (notice.status, len(errors), type(last)) == ("canceled", 2_000, Unread)


def test_a_messages_size_and_values_are_limited(monkeypatch):
    assert [one.id for one in decode_message(KILL.ljust(limits.UNPACKED_BYTES), "article")] == ["a"]
    [error] = decode_message(KILL.ljust(limits.UNPACKED_BYTES + 1), "article")
    assert "larger than 64 MiB" in str(error)
    monkeypatch.setattr(limits, "MESSAGE_VALUES", 3)
    *notices, last = decode_message(b"[%b]" % b",".join([KILL] * 5), "article")
    assert (len(notices), type(last)) == (3, Unread)


def test_a_dense_array_is_read_an_item_at_a_time(monkeypatch):
    monkeypatch.setattr(limits, "JSON_PARTS", 100)
    padding = b', "padding": [%b0]}' % (b"{}," * 100)
    items = [*[KILL] * 200, b'{"id": "b"' + padding, KILL[:-1] + padding]
    *notices, error, last = decode_message(b"[\n%b\n]" % b",\n".join(items), "article")
    assert [*notices, last] == list(decode_message(KILL, "article")) * 201
    assert "padding: too many values" in str(error)


@pytest.mark.parametrize(
    ("start", "unit"), [(b"<rss>", b"<a/>"), (b"<rss>", b"&"), (b"[", b"{},"), (b"id,text\n", b"x\n")]
)
def test_gzip_of_many_small_parts_is_refused(start, unit):
    [(_, cause)] = faults(gzip.compress(start + unit * 2_000_000))
    assert "tags, cells or values" in cause


def test_gzip_of_repetitive_records_is_read():
    line = b'{"id": %d, "published": "2024-03-04", "article_id": "a", "text": "Well, well, well, well, well."}\n'
    assert len(results(gzip.compress(b"".join(line % n for n in range(30_000))), kind="comment")) == 30_000


def test_a_documents_parts_are_limited(monkeypatch):
    for module in (tables, xml_parsing):
        monkeypatch.setattr(module, "DOCUMENT_PARTS", 100)
    assert "over 100 elements" in faults(rss(*[item()] * 30))[0][1]
    assert "over 100 lines" in faults("id,text\n" + "1,a\n" * 100)[0][1]
    assert "namespaces" in faults("<rss " + " ".join(f'xmlns:a{n}="b"' for n in range(1_001)) + "/>")[0][1]
    assert "dotted" in faults("[[event]]\n" + 'a."b".' * 100 + "c = 1")[0][1]


def test_a_file_is_given_up_after_too_many_faults_in_a_row(monkeypatch):
    monkeypatch.setattr(limits, "FAULTS", 10)
    content = (KILL + b"\n" + b"oops\n" * 9) * 3 + b"oops\n" * 100
    assert column(usable(content), "id") == ["a"] * 3
    assert faults(content)[28:] == [(0, "10 faults in a row, so the rest was not read")]


def test_a_feeds_huge_title_is_not_copied_for_each_item():
    feed = rss(*map(item, range(30)), link="").replace("Harbour Post", "x" * 2**20)
    assert len(faults(feed)) == 30
    assert sum(len(found.id) for _, found in results(feed) if isinstance(found, Alias)) < len(feed)


def test_standard_error_lists_only_the_first_faults_and_remarks(capsys):
    report = InputReport()
    assert not list(report.sift("a", enumerate([BadRecordError("bad"), Remark("odd")] * 3_000)))
    said = capsys.readouterr().err
    assert (report.bad, said.count("bad"), said.count("odd"), said.count("first 1,000")) == (3_000, 1_000, 1_000, 2)
