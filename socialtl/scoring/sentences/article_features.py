"""The features of a sentence that need only its own article: the basic ones of Wang et al.'s Table 2, and more."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat
from math import log, log1p, sqrt
from operator import mul

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang.en.lists import DATA
from socialtl.lang.en.terms import terms_of
from socialtl.text.vectors import Floats, Idf

ARRIVAL_SCORER = "sentence_arrival"
ARTICLE_FEATURES = (
    *(
        "words",
        "very_short",
        "very_long",
        "terms",
        "position",
        "relative_position",
        "nearness_to_lead",
        "first",
        "second",
    ),
    *("headline_overlap", "lead_overlap", "tfidf_mean", "tfidf_sum", "repeated_words", "repeated_pairs"),
    *("names", "figures", "quotation", "speech", "hard_news", "commentary", "definite_opening", "asides"),
    *("standalone", "dated", "article_length", "headline"),
    *(
        "pair_repeats",
        "commonest_pair",
        "pairs_of_repeated_words",
        "new_words",
        "new_repeated_words",
        "third",
        "fourth",
    ),
)
_NAME = re.compile(r" [A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*)*")
_FIGURE = re.compile(r"\d[\d.,]*")
_DEFINITE = re.compile(r"The [a-z]+ (?:[a-z]|\()")
_SHORT, _LONG = 10, 40
_COUNTED_TERMS, _COUNTED_SENTENCES = 2_000, 60  # of an article; what lies beyond says little about its lead


def article_features(sentences: Sequence[Sentence], articles: Mapping[str, AnalysedArticle], idf: Idf) -> Floats:
    """A row for each sentence, and a column for each of `ARTICLE_FEATURES`. `articles` holds their articles by id."""
    readers: dict[str, _ArticleCounts] = {}
    rows = []
    for sentence in sentences:
        if (key := sentence.article.id) not in readers:
            readers[key] = _ArticleCounts(articles[key], idf)
        rows.append(readers[key].describe(sentence))
    return np.array(rows, float).reshape(-1, len(ARTICLE_FEATURES))


@cache
def word_list(name: str) -> frozenset[str]:
    """The terms of a list that lies beside this file."""
    return frozenset(terms_of((DATA / f"{name}.txt").read_text(encoding="ascii")))


class _ArticleCounts:
    def __init__(self, article: AnalysedArticle, idf: Idf) -> None:
        self._idf = idf
        self._length = len(article.sentences)
        self._counts = Counter(article.terms[:_COUNTED_TERMS])
        self._pairs = Counter(pairwise(article.terms[:_COUNTED_TERMS]))
        # A title that is the article's only sentence would overlap with itself.
        self._headline = frozenset(terms_of(article.article.title or "") if article.article.text else ())
        self._first_uses = {term: one.index for one in article.sentences[_COUNTED_SENTENCES::-1] for term in one.terms}
        self._lead = frozenset(article.sentences[0].terms)

    def describe(self, sentence: Sentence) -> tuple[float, ...]:
        text, index, words = sentence.text, sentence.index, sentence.words
        terms = dict.fromkeys(sentence.terms)
        size = len(terms) + 2
        counts = [self._counts.get(term, 1) for term in terms]
        tfidf = sum([sqrt(count) * self._idf[term] for term, count in zip(terms, counts, strict=True)])
        pairs = list(map(self._pairs.get, pairwise(sentence.terms), repeat(1)))
        repeats = [log(self._counts.get(term, 1)) for term in sentence.terms]
        new = [log(count) for term, count in zip(terms, counts, strict=True) if self._first_uses.get(term) == index]
        is_title = not sentence.article.text
        return (
            log(words),
            max(_SHORT - words, 0) / _SHORT,
            min(max(words - _LONG, 0) / _LONG, 2),
            sqrt(size),
            log1p(index),
            index / self._length,
            1 / (1 + index / 4),
            index == 0,
            index == 1,
            len(self._headline.intersection(terms)) / len(self._headline) if self._headline else np.nan,
            len(self._lead.intersection(terms)) / size if index else 0.0,
            tfidf / size,
            log1p(tfidf),
            sum(map(log, counts)) / size,
            log1p(len(pairs) - pairs.count(1)),
            np.nan if is_title else log1p(len(_NAME.findall(text))),  # capitals say nothing in a headline
            log1p(len(_FIGURE.findall(text))),
            sentence.quoted or '"' in text or "“" in text,
            " said" in text or " says" in text,
            min(len(word_list("hard_news").intersection(terms)), 3),
            min(len(word_list("commentary").intersection(terms)), 3),
            bool(_DEFINITE.match(text)),
            ":" in text or "(" in text,
            sentence.standalone,
            bool(sentence.mentions),
            log(min(self._length, 200)),
            is_title,
            log1p(sum(map(log, pairs))),
            log(max(pairs, default=1)),
            log1p(sum(map(mul, repeats, repeats[1:]))),
            len(new) / size,
            log1p(sum(new)),
            index == 2,
            index == 3,
        )
