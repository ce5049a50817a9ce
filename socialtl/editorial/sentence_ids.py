"""Makes sentence ids. An id holds hashes of its sentence, so a decision can follow it through a correction."""

import re
from base64 import b32decode, b32encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from hashlib import blake2b
from itertools import combinations, groupby, islice
from operator import or_

from socialtl.analysis import Sentence
from socialtl.lang import stable_terms
from socialtl.text.caches import cached, remembered

_ARTICLE_BYTES, _TEXT_BYTES, _FIGURE_BYTES, _BITMAP_BYTES = 5, 4, 1, 20
SAME_TERMS = 0.9  # the resemblance of two sentences that differ in their figures alone
_EDGE = re.compile(r"^|$|(?<=\W)(?=\S)|(?= )")
_MOST_RUNS, _MOST_EDGES = 4, 400  # these bound the search, and allow a sentence of about 150 words
_ID = re.compile("[a-z2-7]{48}")


@dataclass(frozen=True, slots=True)
class SentenceFingerprint:
    article: bytes  # empty when a decision gives the text and not an id
    text: bytes
    figures: bytes
    bitmap: int  # a bit for each term

    def resemblance(self, other: "SentenceFingerprint") -> float:
        """Return 1 for the same text, less for a small correction of it, and 0 for any other sentence."""
        shared, either = (self.bitmap & other.bitmap).bit_count(), (self.bitmap | other.bitmap).bit_count()
        if self.text == other.text and shared >= either / 2:
            return 1.0
        if shared < 2 or not (shared >= 0.6 * either or either - shared <= 2):
            return 0.0
        return SAME_TERMS * (shared / either) + 0.05 * (self.figures == other.figures)

    def is_copied_by(self, other: "SentenceFingerprint") -> bool:
        """Return whether the other has the same figures and nearly all terms. It is strict, as any article may do."""
        shared, own = (self.bitmap & other.bitmap).bit_count(), self.bitmap.bit_count()
        if 2 * shared < own:
            return False
        inside = own >= 6 and shared >= 0.9 * own and other.bitmap.bit_count() <= 2 * own
        near = shared >= max(2, 0.7 * (self.bitmap | other.bitmap).bit_count())
        return self.resemblance(other) == 1 or (self.figures == other.figures and (near or inside))


def sentence_id(sentence: Sentence) -> str:
    fingerprint = fingerprint_text(sentence.text, sentence.article.id)
    packed = fingerprint.article + fingerprint.text + fingerprint.figures + fingerprint.bitmap.to_bytes(_BITMAP_BYTES)
    return b32encode(packed).decode().lower()


@cached(4_096)
def read_fingerprint(target: str) -> SentenceFingerprint:
    """Return the fingerprint of a decision's `sentence`, which is an id or the sentence's text."""
    if not _ID.fullmatch(target):
        return fingerprint_text(" ".join(target.split()))
    packed = b32decode(target.upper())
    text_end = _ARTICLE_BYTES + _TEXT_BYTES
    figures, bitmap = packed[text_end:-_BITMAP_BYTES], int.from_bytes(packed[-_BITMAP_BYTES:])
    return SentenceFingerprint(packed[:_ARTICLE_BYTES], packed[_ARTICLE_BYTES:text_end], figures, bitmap)


@cached(16_384)
def fingerprint_text(text: str, article_id: str | None = None) -> SentenceFingerprint:
    figures = _hash(" ".join(sorted(stable_terms.figures_of(text))), _FIGURE_BYTES)
    article = article_hash(article_id) if article_id else b""
    return SentenceFingerprint(article, _hash(text, _TEXT_BYTES), figures, _bitmap(text))


def article_hash(article_id: str) -> bytes:
    return _hash(article_id, _ARTICLE_BYTES)


def overlaps_text(fingerprint: SentenceFingerprint, sentence: str, body: str) -> bool:
    """Return whether a sentence lies across the fingerprint's exact text in a body, as another splitter may cut it."""
    own = fingerprint_text(sentence).bitmap
    shared = (own & fingerprint.bitmap).bit_count()
    if not shared or 2 * shared < min(own.bit_count(), fingerprint.bitmap.bit_count()):
        return False
    text = _find_text(fingerprint, body)
    if not text:
        return False
    spaced = " ".join(body.split())
    start = spaced.index(text)
    return sentence in spaced[max(start - len(sentence) + 1, 0) : start + len(text) + len(sentence) - 1]


@cached(1_024)
def _find_text(fingerprint: SentenceFingerprint, body: str) -> str | None:
    """Find the text by its hash. Only a run of words that have its terms, and no others, is searched."""
    for window in islice(_runs_of_terms(fingerprint.bitmap, body.split()), _MOST_RUNS):
        edges = [edge.start() for edge in _EDGE.finditer(window)][:_MOST_EDGES]
        for start, end in combinations(edges, 2):
            if _hash(window[start:end], _TEXT_BYTES) == fingerprint.text:
                return window[start:end]
    return None


def _runs_of_terms(bitmap: int, words: list[str]) -> Iterator[str]:
    end = 0
    for is_within, run in groupby(words, lambda word: _word_bitmap(word) | bitmap == bitmap):
        start, end = end, end + len(list(run))
        window = " ".join(words[max(start - 1, 0) : end + 1])  # a sentence can start or end inside a word
        if is_within and _bitmap(window) & bitmap == bitmap:
            yield window


def _bitmap(text: str) -> int:
    return reduce(or_, map(_word_bitmap, text.split()), 0)


@remembered
def _word_bitmap(word: str) -> int:
    terms = stable_terms.wording_of(stable_terms.terms_of(word))
    return sum({1 << int.from_bytes(_hash(term, 4)) % (8 * _BITMAP_BYTES) for term in terms})


def _hash(text: str, size: int) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()
