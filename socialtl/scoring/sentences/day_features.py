"""The features of a sentence among the others of its day, with the social ones of Wang et al.'s Table 2."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.model import Model
from socialtl.scoring.days import KeywordTerms, day_of_report
from socialtl.scoring.sentences.article_features import ARRIVAL_SCORER, ARTICLE_FEATURES, article_features
from socialtl.scoring.sentences.word_features import PAIR_SCORER, PLACES, WORD_SCORER, WordUsage
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf

_LIKENED = ("pool", "articles", "mentions", "mentions_late", "reports", "reports_focused", "titles", "before")
_TIMING = (
    *("names_the_day", "names_it_as_background", "names_the_date", "names_another_day", "written_before"),
    *("written_next_day", "written_later", "reports_the_day", "lead_of_report", "keyword", "keyword_first"),
    *("article_focused", "lead_of_focused", "key_paragraph"),
)
SOCIAL_FEATURES = ("comment_words_mean", "comment_words_sum", "comment_pairs_mean", "comment_pairs_sum")
_EXPECTED = ("expected_words", "expected_pairs", "expected_words_share", "expected_pairs_share", "article_salience")
_ALONE = ("score_on_arrival", "score_on_arrival_if_alone")
POOL_FEATURES = (
    *ARTICLE_FEATURES,
    *_TIMING,
    *(f"like_{place}" for place in _LIKENED),
    *SOCIAL_FEATURES,
    *_EXPECTED,
    *_ALONE,
)

_READ_COMMENTS = 1_000
_FEW_COMMENTS = 10  # with so many, the social features count half
_SUMMARY_TERMS = 15


@dataclass(frozen=True)
class SentencePool:
    day: date
    sentences: Sequence[Sentence]
    articles: Sequence[AnalysedArticle]  # the sentences' own, and those of the days around
    keywords: Sequence[str] = ()
    comment_terms: Sequence[Terms] = ()  # the terms of each of the day's comments
    key_paragraphs: Collection[tuple[str, int]] = frozenset()


class PoolFeatures:
    """All that can be measured in a pool before any learned weight is known. The pool is not empty."""

    def __init__(self, pool: SentencePool, idf: Idf) -> None:
        keyword_terms = KeywordTerms.of(pool.keywords)
        articles = {one.article.id: one for one in pool.articles}
        self.evidence = WordUsage.gather(pool.day, pool.sentences, pool.articles, keyword_terms, idf)
        self._lengths = np.array([len(sentence.terms) for sentence in pool.sentences])
        self._article_numbers = np.unique([one.article.id for one in pool.sentences], return_inverse=True)[1]
        self._fixed = np.column_stack(
            [
                article_features(pool.sentences, articles, idf),
                _timing(pool, articles, keyword_terms),
                _likeness(self.evidence),
                _social(self.evidence, pool.comment_terms[:_READ_COMMENTS]),
            ]
        )

    def features(self, model: Model) -> Floats:
        """A row for each sentence, and a column for each of `POOL_FEATURES`. NaN marks what cannot be known."""
        words, pairs = self.evidence.chances(model.scorer(WORD_SCORER), model.scorer(PAIR_SCORER))
        # The F1 against an editor's summary that each sentence can expect.
        hits = np.column_stack([self.evidence.words @ words, self.evidence.pairs @ pairs])
        expected = 2 * hits / (self._lengths + _SUMMARY_TERMS)[:, None]
        salience = np.zeros(len(expected))
        np.maximum.at(salience, self._article_numbers, expected[:, 0])
        arrival = model.scorer(ARRIVAL_SCORER).score(ARTICLE_FEATURES, self._fixed[:, : len(ARTICLE_FEATURES)])
        # The fewer the articles, the less they can say about each other, and the more each one's own order counts.
        alone = arrival, arrival / (1 + self._article_numbers.max()) ** 2
        return np.column_stack(
            [self._fixed, expected, _against_best(expected), salience[self._article_numbers], *alone]
        )


def _timing(pool: SentencePool, articles: dict[str, AnalysedArticle], keyword_terms: KeywordTerms) -> Floats:
    day, rows = pool.day, []
    about = {key: (day_of_report(one) == day, keyword_terms.open(one)) for key, one in articles.items()}
    for sentence in pool.sentences:
        reports, focused = about[sentence.article.id]
        own = [mention for mention in sentence.mentions if mention.day == day]
        as_news = any(not mention.background for mention in own)
        delay, nearness = (sentence.published - day).days, 1 / (1 + sentence.index)
        rows.append(
            (
                as_news,
                bool(own) and not as_news,
                any(mention.kind == "explicit" for mention in own),
                len(own) < len(sentence.mentions),
                delay < 0,
                delay == 1,
                delay > 1,
                reports,
                reports * nearness,
                keyword_terms.found_in(sentence.terms),
                keyword_terms.found_in(sentence.terms[:4]),
                focused,
                focused * nearness,
                (sentence.article.id, sentence.paragraph) in pool.key_paragraphs,
            )
        )
    return np.array(rows, float)


def _likeness(evidence: WordUsage) -> Floats:
    """The cosine of each sentence with the centroid of each of some places."""
    idf = evidence.traits[:, 0]
    centroids = evidence.word_uses[:, [PLACES.index(place) for place in _LIKENED]] * idf[:, None]
    centroids /= np.sqrt((centroids * centroids).sum(axis=0)) + 1e-9
    cosines: Floats = evidence.words @ (centroids * idf[:, None]) / (np.sqrt(evidence.words @ idf**2)[:, None] + 1e-9)
    return cosines


def _social(evidence: WordUsage, comments: Sequence[Terms]) -> Floats:
    if not comments:
        return np.full((evidence.words.shape[0], len(SOCIAL_FEATURES)), np.nan)

    def echo(own: csr_array, theirs: csr_array, weights: Floats | float) -> list[Floats]:
        total = own @ (np.sqrt(theirs.sum(axis=0)) * weights)
        return [total / (own.sum(axis=1) + 3), total]

    words, pairs = evidence.phrases.find(comments)
    echoes = np.column_stack([*echo(evidence.words, words, evidence.traits[:, 0]), *echo(evidence.pairs, pairs, 1.0)])
    # Tweets quote the article and comments seldom do, so each day is put on one scale.
    return _against_best(echoes) * len(comments) / (len(comments) + _FEW_COMMENTS)


def _against_best(columns: Floats) -> Floats:
    shares: Floats = columns / (columns.max(axis=0) + 1e-9)
    return shares
