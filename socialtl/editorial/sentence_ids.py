"""Makes sentence ids. An id holds hashes of its sentence, so a decision can follow it through a correction."""

import re
from base64 import b32decode, b32encode
from dataclasses import dataclass
from hashlib import blake2b

from socialtl.analysis import Sentence
from socialtl.lang.en.claims import figures_of, wording_of
from socialtl.lang.en.terms import terms_of
from socialtl.text.caches import cached

_ARTICLE_BYTES, _TEXT_BYTES, _FIGURE_BYTES, _BITMAP_BYTES = 5, 4, 1, 20
SAME_TERMS = 0.9  # the resemblance of two sentences that differ in their figures alone
_ID = re.compile("[a-z2-7]{48}")


@dataclass(frozen=True, slots=True)
class SentenceFingerprint:
    article: bytes  # empty when a decision gives the text and not an id
    text: bytes
    figures: bytes
    bitmap: int  # a bit for each term

    def resemblance(self, other: "SentenceFingerprint") -> float:
        """1 for the same text, less for a small correction of it, and 0 for any other sentence."""
        shared, either = (self.bitmap & other.bitmap).bit_count(), (self.bitmap | other.bitmap).bit_count()
        if self.text == other.text and shared >= either / 2:
            return 1.0
        if shared < 2 or not (shared >= 0.6 * either or either - shared <= 2):
            return 0.0
        return SAME_TERMS * (shared / either) + 0.05 * (self.figures == other.figures)

    def is_copied_by(self, other: "SentenceFingerprint") -> bool:
        """Stricter than `resemblance`, because it is tried on every article: the same figures and nearly all terms."""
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
    """The sketch of a decision's `sentence`, which is an id or the sentence's text."""
    if not _ID.fullmatch(target):
        return fingerprint_text(" ".join(target.split()))
    packed = b32decode(target.upper())
    text_end = _ARTICLE_BYTES + _TEXT_BYTES
    figures, bitmap = packed[text_end:-_BITMAP_BYTES], int.from_bytes(packed[-_BITMAP_BYTES:])
    return SentenceFingerprint(packed[:_ARTICLE_BYTES], packed[_ARTICLE_BYTES:text_end], figures, bitmap)


@cached(16_384)
def fingerprint_text(text: str, article_id: str | None = None) -> SentenceFingerprint:
    bitmap = sum({_bit_of(term) for term in wording_of(terms_of(text))})
    figures = _hash(" ".join(sorted(figures_of(text))), _FIGURE_BYTES)
    return SentenceFingerprint(
        article_hash(article_id) if article_id else b"", _hash(text, _TEXT_BYTES), figures, bitmap
    )


def article_hash(article_id: str) -> bytes:
    return _hash(article_id, _ARTICLE_BYTES)


@cached(65_536)
def _bit_of(term: str) -> int:
    return 1 << int.from_bytes(_hash(term, 4)) % (8 * _BITMAP_BYTES)


def _hash(text: str, size: int) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()
