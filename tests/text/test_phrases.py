"""Keywords and vetoes find the same spellings, and files decode whatever saved them."""

import pytest

from socialtl.text.decoding import read_text
from socialtl.text.phrases import KeywordIndex, folded, holds_phrase


@pytest.mark.parametrize("phrase", ["Pena", "PEÑA", "Pen\u0303a", "mayor  peña"])
@pytest.mark.parametrize("text", ["Mayor Peña spoke.", "MAYOR PENA's plan", "“Mayor\nPen\u0303a”", "Mayor Pe\xadña"])
def test_a_keyword_and_a_veto_ignore_case_accents_and_spacing(phrase, text):
    assert KeywordIndex({"vote": [phrase]}).match(text) == {"vote"}
    assert holds_phrase(folded(text), phrase)


def test_neither_matches_inside_a_word():
    assert not KeywordIndex({"vote": ["Pena"]}).match("The penalty stood.")
    assert not holds_phrase(folded("The penalty stood."), "Pena")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_small_file_reads_the_same_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "seed.txt").write_bytes("Mayor Peña’s café reopened.".encode(encoding))
    assert read_text(tmp_path / "seed.txt", "a seed") == "Mayor Peña’s café reopened."
