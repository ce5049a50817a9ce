"""Recognises the sentences of a banned article from short hashes of their terms, so the ban outlives the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from zlib import crc32

from socialtl.analysis import AnalysedArticle
from socialtl.lang import stable_terms
from socialtl.records import Fingerprint
from socialtl.similarity import FOR_BANS
from socialtl.text.phrases import Terms

_LEAST_TERMS = 4  # a shorter sentence, such as "Police declined to comment", could be anyone's
_MOST_TERMS = 200  # of one sentence
_SENTENCES_A_RECORD = 200  # with the above, this keeps a record within one Kafka message


def fingerprints_of(article: AnalysedArticle) -> Iterator[Fingerprint]:
    least = 1 if len(article.sentences) <= 2 else _LEAST_TERMS
    texts = [(sentence.text, least) for sentence in article.sentences]
    texts.append((article.article.title or "", _LEAST_TERMS))  # a wire copy can be a headline alone
    telling = [(text, terms) for text, fewest in texts if len(terms := stable_terms.terms_of(text)) >= fewest]
    prints = set()
    for text, terms in telling:
        figures, wording = _hashed_claim(text, terms)
        prints.add(f"{figures}:{''.join(sorted(wording))}:{''.join(sorted(_runs(terms)))}")
    ordered = sorted(prints)
    for start in range(0, len(ordered), _SENTENCES_A_RECORD):
        yield Fingerprint(article=article.article.id, sentences=tuple(ordered[start : start + _SENTENCES_A_RECORD]))


class FingerprintIndex:
    def __init__(self, fingerprints: Iterable[Fingerprint]) -> None:
        self._by_run: defaultdict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        for sentence in {sentence for one in fingerprints for sentence in one.sentences}:
            figures, wording, runs = sentence.split(":")
            claim = figures, frozenset(_split(wording))
            for run in _split(runs):
                self._by_run[run].append(claim)

    def __bool__(self) -> bool:
        return bool(self._by_run)

    def matches(self, text: str) -> bool:
        """Return whether the text has a known sentence's figures, nearly its wording, and three terms in a row."""
        terms = stable_terms.terms_of(text) if self._by_run else ()
        suspects = [claim for run in _runs(terms) for claim in self._by_run.get(run, ())]
        if not suspects:
            return False
        own_figures, own_wording = _hashed_claim(text, terms)
        return any(figures == own_figures and FOR_BANS.are_near(own_wording, wording) for figures, wording in suspects)


def _hashed_claim(text: str, terms: Terms) -> tuple[str, frozenset[str]]:
    figures = blake2b(" ".join(sorted(stable_terms.figures_of(text))).encode(), digest_size=4).hexdigest()
    wording = stable_terms.wording_of(terms[:_MOST_TERMS]).union(stable_terms.NUMBERED.findall(text))
    return figures, frozenset(map(_hash, wording))


def _runs(terms: Terms) -> set[str]:
    starts = range(max(min(len(terms), _MOST_TERMS) - 2, 1)) if terms else ()
    return {_hash(" ".join(terms[start : start + 3])) for start in starts}


def _hash(words: str) -> str:
    """Hash to sixteen bits: enough to compare two sentences, and too few to name a word."""
    return f"{crc32(words.encode()) & 0xFFFF:04x}"


def _split(hashes: str) -> list[str]:
    return [hashes[start : start + 4] for start in range(0, len(hashes), 4)]
