"""The features of a sentence that need only its own article: the basic ones of Wang et al.'s Table 2, and more."""

import re
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat
from math import log, log1p, sqrt
from operator import itemgetter, mul

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang import opens_definitely, reports_speech, terms_of
from socialtl.model import Model
from socialtl.text.vectors import Floats

ARTICLE_FEATURES = tuple(
    """words very_short very_long terms position relative_position nearness_to_lead first second headline_overlap
    lead_overlap tfidf_mean tfidf_sum repeated_words repeated_pairs names figures quotation speech
    definite_opening asides standalone dated article_length headline pair_repeats commonest_pair pairs_of_repeated_words
    new_words new_repeated_words third""".split()
)
_IN_ORDER = itemgetter(*ARTICLE_FEATURES)

_NAME = re.compile(r" [A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*)*")
_FIGURE = re.compile(r"\d[\d.,]*")
_SHORT, _LONG = 10, 40
_COUNTED_TERMS, _COUNTED_SENTENCES = 2_000, 60  # of an article; what lies beyond says little about its lead


def article_features(sentences: Sequence[Sentence], articles: Mapping[str, AnalysedArticle], model: Model) -> Floats:
    """Return the `ARTICLE_FEATURES` of each sentence, as a row. `articles` holds their articles by id."""
    counts = cache(lambda name: _ArticleCounts(articles[name], model))
    rows = []
    for sentence in sentences:
        known, key = articles[sentence.article.id].features, (sentence, model)
        if key not in known:
            known[key] = array("d", _IN_ORDER(counts(sentence.article.id).describe(sentence))).tobytes()
        rows.append(known[key])
    return np.frombuffer(bytearray().join(rows)).reshape(-1, len(ARTICLE_FEATURES))


class _ArticleCounts:
    def __init__(self, article: AnalysedArticle, model: Model) -> None:
        self._idf = model.idf
        self._length = len(article.sentences)
        self._counts = Counter(article.terms[:_COUNTED_TERMS])
        self._pairs = Counter(pairwise(article.terms[:_COUNTED_TERMS]))
        # A title that is the article's only sentence would overlap with itself.
        self._headline = frozenset(terms_of(article.article.title or "") if article.article.text else ())
        self._first_uses = {term: one.index for one in article.sentences[_COUNTED_SENTENCES::-1] for term in one.terms}
        self._lead = frozenset(article.sentences[0].terms)

    def describe(self, sentence: Sentence) -> dict[str, float]:
        text, index, words = sentence.text, sentence.index, sentence.words
        terms = dict.fromkeys(sentence.terms)
        size = len(terms) + 2
        counts = [self._counts.get(term, 1) for term in terms]
        tfidf = sum([sqrt(count) * self._idf[term] for term, count in zip(terms, counts, strict=True)])
        pairs = list(map(self._pairs.get, pairwise(sentence.terms), repeat(1)))
        repeats = [log(self._counts.get(term, 1)) for term in sentence.terms]
        new = [log(count) for term, count in zip(terms, counts, strict=True) if self._first_uses.get(term) == index]
        is_title, headline = sentence.is_title, self._headline
        return {
            "words": log(words),
            "very_short": max(_SHORT - words, 0) / _SHORT,
            "very_long": min(max(words - _LONG, 0) / _LONG, 2),
            "terms": sqrt(size),
            "position": log1p(index),
            "relative_position": index / self._length,
            "nearness_to_lead": 1 / (1 + index / 4),
            "first": index == 0,
            "second": index == 1,
            "headline_overlap": len(headline.intersection(terms)) / len(headline) if headline else np.nan,
            "lead_overlap": len(self._lead.intersection(terms)) / size if index else 0.0,
            "tfidf_mean": tfidf / size,
            "tfidf_sum": log1p(tfidf),
            "repeated_words": sum(map(log, counts)) / size,
            "repeated_pairs": log1p(len(pairs) - pairs.count(1)),
            "names": np.nan if is_title else log1p(len(_NAME.findall(text))),  # capitals say nothing in a headline
            "figures": log1p(len(_FIGURE.findall(text))),
            "quotation": sentence.quoted or '"' in text or "“" in text,
            "speech": reports_speech(text),
            "definite_opening": opens_definitely(text),
            "asides": ":" in text or "(" in text,
            "standalone": sentence.standalone,
            "dated": bool(sentence.mentions),
            "article_length": log(min(self._length, 200)),
            "headline": is_title,
            "pair_repeats": log1p(sum(map(log, pairs))),
            "commonest_pair": log(max(pairs, default=1)),
            "pairs_of_repeated_words": log1p(sum(map(mul, repeats, repeats[1:]))),
            "new_words": len(new) / size,
            "new_repeated_words": log1p(sum(new)),
            "third": index == 2,
        }
