"""Estimates how likely each word and word pair of a day is to be in an editor's summary, from where else it is used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang import DAY_TERMS, MONTH_TERMS, Mention, terms_of
from socialtl.model import Linear, Model
from socialtl.scoring.days import KeywordTerms, day_of_report
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Integers, idf_array, vocabulary_of

CONTEXT_DAYS = 3

# The places where a word can turn up. A text may lie in several.
PLACES = (
    *("pool", "pool_keyed", "mentions", "mentions_as_news", "mentions_late", "mentions_keyed", "mentions_in_lead"),
    *("leads", "leads_next_day", "openings", "openings_next_day", "reports", "reports_focused", "titles", "before"),
    *("mentions_recalled", "articles", "articles_next_day"),
)
Places = dict[str, float]
Articles = Sequence[AnalysedArticle]
_COLUMNS = {place: column for column, place in enumerate(PLACES)}
_USES = tuple(f"{kind}_{place}" for kind in ("count", "share", "size") for place in PLACES)
WORD_FEATURES = (*_USES, "idf", "keyword", "figure", "weekday", "month")
PAIR_FEATURES = (*_USES, "rarer_word", "likelier_word")
_OPENING, _LEAD = 5, 3  # sentences
_OPENING_TERMS = 60


@dataclass(frozen=True)
class NgramIndex:
    """The terms, and the pairs of adjacent terms, of some sentences. Each has a column."""

    vocabulary: dict[str, int]
    pair_codes: Integers  # sorted; first term's column x the size of the vocabulary + second term's column

    @classmethod
    def of(cls, documents: Sequence[Terms]) -> "NgramIndex":
        vocabulary = vocabulary_of(documents)
        return cls(vocabulary, np.unique(_pairs(*_flatten(documents, vocabulary), len(vocabulary))[1]))

    @property
    def halves(self) -> tuple[Integers, Integers]:
        """The columns of each pair's two terms."""
        return np.divmod(self.pair_codes, max(len(self.vocabulary), 1))

    def find(self, documents: Sequence[Terms]) -> tuple[csr_array, csr_array]:
        """Return a row for each document, with a 1 for each term that it holds; and the same for pairs."""
        rows, columns = _flatten(documents, self.vocabulary)
        pair_rows, codes = _pairs(rows, columns, len(self.vocabulary))
        places = np.searchsorted(self.pair_codes, codes)
        places[np.append(self.pair_codes, -1)[places] != codes] = -1
        words = _marks(rows, columns, len(documents), len(self.vocabulary))
        return words, _marks(pair_rows, places, len(documents), len(self.pair_codes))


def _flatten(documents: Sequence[Terms], vocabulary: dict[str, int]) -> tuple[Integers, Integers]:
    rows = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    return rows, np.fromiter(map(vocabulary.get, chain.from_iterable(documents), repeat(-1)), np.int64, len(rows))


def _pairs(rows: Integers, columns: Integers, size: int) -> tuple[Integers, Integers]:
    adjacent = (rows[:-1] == rows[1:]) & (columns[:-1] >= 0) & (columns[1:] >= 0)
    return rows[1:][adjacent], (columns[:-1] * size + columns[1:])[adjacent]


def _marks(rows: Integers, columns: Integers, height: int, width: int) -> csr_array:
    known = columns >= 0
    ends = np.searchsorted(rows[known], np.arange(height + 1))
    marks = csr_array((np.ones(ends[-1]), columns[known], ends), shape=(height, width))
    marks.sum_duplicates()
    marks.data[:] = 1
    return marks


@dataclass(frozen=True)
class WordUsage:
    phrases: NgramIndex
    words: csr_array  # sentences x words
    pairs: csr_array  # sentences x pairs
    word_uses: Floats  # words x places
    pair_uses: Floats
    sizes: Floats  # how many texts lie in each place
    traits: Floats  # of each word by itself

    @classmethod
    def gather(
        cls, day: date, sentences: Sequence[Sentence], articles: Articles, keywords: KeywordTerms, model: Model
    ) -> Self:
        own = [sentence.terms for sentence in sentences]
        phrases = NgramIndex.of(own)
        others = list(_texts_around(day, articles, keywords))
        places = np.zeros((len(own) + len(others), len(PLACES)))
        places[: len(own), :2] = [
            (one.standalone, one.standalone and keywords.found_in(one.terms)) for one in sentences
        ]
        for row, (_, weights) in enumerate(others, len(own)):
            for place, weight in weights.items():
                places[row, _COLUMNS[place]] = weight
        words, pairs = phrases.find([*own, *(terms for terms, _ in others)])
        vocabulary = phrases.vocabulary
        figures = {term for term in vocabulary if term[0].isdigit()}
        lists = keywords.terms, figures, DAY_TERMS, MONTH_TERMS
        traits = np.zeros((len(vocabulary), 1 + len(lists)))
        traits[:, 0] = idf_array(vocabulary, model.idf)
        for column, listed in enumerate(lists, 1):
            traits[[vocabulary[term] for term in listed if term in vocabulary], column] = 1
        uses = words.T @ places, pairs.T @ places
        return cls(phrases, words[: len(own)], pairs[: len(own)], *uses, places.sum(axis=0), traits)

    def word_features(self, rows: Integers | slice = slice(None)) -> Floats:
        return np.column_stack([self._describe(self.word_uses[rows]), self.traits[rows]])

    def pair_features(self, word_scores: Floats, rows: Integers | slice = slice(None)) -> Floats:
        first, second = (word_scores[half[rows]] for half in self.phrases.halves)
        uses = self._describe(self.pair_uses[rows])
        return np.column_stack([uses, np.minimum(first, second), np.maximum(first, second)])

    def chances(self, words: Linear, pairs: Linear) -> tuple[Floats, Floats]:
        word_scores = words.score(WORD_FEATURES, self.word_features())
        pair_scores = pairs.score(PAIR_FEATURES, self.pair_features(word_scores))
        return (1 + np.tanh(word_scores / 2)) / 2, (1 + np.tanh(pair_scores / 2)) / 2

    def _describe(self, uses: Floats) -> Floats:
        sizes = np.broadcast_to(np.log1p(self.sizes), uses.shape)
        return np.column_stack([np.log1p(uses), np.sqrt(uses / (self.sizes + 1)), sizes])


def _texts_around(day: date, articles: Articles, keywords: KeywordTerms) -> Iterator[tuple[Terms, Places]]:
    """Yield texts that bear on the day, each with its weight in the places where it lies."""
    seen: set[Terms] = set()
    for article in articles:
        delay = (article.day - day).days
        for sentence in [sentence for sentence in article.sentences if sentence.mentions]:
            own = [mention for mention in sentence.mentions if mention.day == day]
            if own and sentence.terms not in seen:
                seen.add(sentence.terms)
                yield sentence.terms, _as_mention(sentence, own, delay, keywords)
        if -CONTEXT_DAYS <= delay < 0:
            yield from ((sentence.terms, {"before": 1.0}) for sentence in article.sentences[:2])
        elif 0 <= delay <= 1:
            yield from _as_report(article, day, keywords)


def _as_mention(sentence: Sentence, mentions: Sequence[Mention], delay: int, keywords: KeywordTerms) -> Places:
    return {
        "mentions": 1,
        "mentions_as_news": not all(mention.background for mention in mentions),
        "mentions_late": delay > 1,
        "mentions_recalled": delay > 0 and any(mention.kind == "explicit" for mention in mentions),
        "mentions_keyed": keywords.found_in(sentence.terms),
        "mentions_in_lead": sentence.index < _LEAD,
    }


def _as_report(article: AnalysedArticle, day: date, keywords: KeywordTerms) -> Iterator[tuple[Terms, Places]]:
    reports, focused = day_of_report(article) == day, keywords.open(article)
    when = "" if article.day == day else "_next_day"
    for index, sentence in enumerate(article.sentences[:_OPENING]):
        weight = reports / (1 + index)
        places = {f"leads{when}": not index, f"openings{when}": 1, "reports": weight}
        yield sentence.terms, places | {"reports_focused": weight * focused}
    # Here a long article counts no more than a headline.
    yield article.terms[:_OPENING_TERMS], {f"articles{when}": 1}
    if article.article.title:
        yield terms_of(article.article.title), {"titles": 1}
