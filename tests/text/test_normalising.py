import random
import sys
import unicodedata

import pytest

from socialtl.formats.read.validation import composed
from socialtl.lang.en.moderation.normalising import NormalisedComment
from socialtl.lang.en.terms import terms_of
from socialtl.text.phrases import KeywordIndex, folded, normalised


@pytest.fixture
def lengths(monkeypatch):
    """Of each text that `unicodedata` is given, since its time grows with the square of a run of marks."""
    seen, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: seen.append(len(text)) or normalize(form, text))
    return seen


@pytest.mark.parametrize("form", ["NFC", "NFKC", "NFKD"])
def test_ordinary_text_is_normalised_as_ever(form):
    words = [
        "Cafe\u0301",
        "Vie\u0302\u0323t",
        "ｶﾞｷﾞ",
        "か\u3099",
        "\u1112\u1161\u11ab",
        "שָׁלוֹם",
        "हिन्दी",
        "ﬁ",
        "👍🏽" * 40,
    ]
    for space in ("", " "):
        text = space.join(random.Random(1).choices(words, k=2_000))
        assert normalised(form, text) == unicodedata.normalize(form, text)


def test_a_run_of_any_mark_is_taken_in_pieces(lengths):
    letters = map(chr, range(sys.maxunicode + 1))
    marks = [
        one
        for one in letters
        if unicodedata.combining(one)
        or (unicodedata.decomposition(one) and unicodedata.combining(unicodedata.normalize("NFKD", one)[0]))
    ]
    for mark in marks:
        assert normalised("NFKD", mark * 100).startswith(normalised("NFKD", mark)[0])
    assert max(lengths) <= 32


@pytest.mark.parametrize(
    "read",
    [
        terms_of,
        folded,
        NormalisedComment.of,
        KeywordIndex({"e": ["fire"]}).match,
        lambda text: composed({"text": text}),
    ],
)
def test_every_reader_of_text_does_so(read, lengths):
    read("Fire" + "\u0301\u0316" * 2_000)
    assert max(lengths) < 40
