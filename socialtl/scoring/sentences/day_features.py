"""The features of a sentence among the others of its day, with the social ones of Wang et al.'s Table 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.model import Model
from socialtl.scoring.days import KeywordTerms, day_of_report
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES, article_features
from socialtl.scoring.sentences.word_features import PLACES, WordUsage
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, centroid_cosines

_LIKENED = ("pool", "articles", "mentions", "mentions_late", "reports_focused", "titles", "before")
_TIMING = tuple(
    """names_the_day names_it_as_background names_the_date names_another_day written_next_day written_later
    reports_the_day lead_of_report keyword keyword_first lead_of_focused""".split()
)
SOCIAL_FEATURES = ("comment_words_mean", "comment_words_sum", "comment_pairs_mean", "comment_pairs_sum")
_EXPECTED = ("expected_words", "expected_pairs", "expected_words_share", "expected_pairs_share", "article_salience")
_LIKENESS = tuple(f"like_{place}" for place in _LIKENED)
SENTENCE_FEATURES = (*ARTICLE_FEATURES, *_TIMING, *_LIKENESS, *SOCIAL_FEATURES, *_EXPECTED, "score_on_arrival_if_alone")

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


class PoolFeatures:
    """All that can be measured in a pool before any learned weight is known. The pool is not empty."""

    def __init__(self, pool: SentencePool, model: Model) -> None:
        keyword_terms = KeywordTerms.of(pool.keywords)
        articles = {one.article.id: one for one in pool.articles}
        self.usage = WordUsage.gather(pool.day, pool.sentences, pool.articles, keyword_terms, model)
        self._lengths = np.array([len(sentence.terms) for sentence in pool.sentences])
        self._article_numbers = np.unique([one.article.id for one in pool.sentences], return_inverse=True)[1]
        own, timing = article_features(pool.sentences, articles, model), _timing(pool, articles, keyword_terms)
        social = _social(self.usage, pool.comment_terms[:_READ_COMMENTS])
        self._fixed = np.column_stack([own, timing, _likeness(self.usage), social])

    def features(self, model: Model) -> Floats:
        """Return the `SENTENCE_FEATURES` of each sentence, as a row. NaN marks what cannot be known."""
        words, pairs = self.usage.chances(model.scorers["word"], model.scorers["word_pair"])
        # The F1 against an editor's summary that each sentence can expect.
        hits = np.column_stack([self.usage.words @ words, self.usage.pairs @ pairs])
        expected = 2 * hits / (self._lengths + _SUMMARY_TERMS)[:, None]
        salience = np.zeros(len(expected))
        np.maximum.at(salience, self._article_numbers, expected[:, 0])
        arrival = model.scorers["sentence_arrival"].score(ARTICLE_FEATURES, self._fixed[:, : len(ARTICLE_FEATURES)])
        # The fewer the articles, the less they can say about each other, and the more each one's own order counts.
        alone = arrival / (1 + self._article_numbers.max()) ** 2
        of_article = salience[self._article_numbers]
        return np.column_stack([self._fixed, expected, _against_best(expected), of_article, alone])


def _timing(pool: SentencePool, articles: dict[str, AnalysedArticle], keyword_terms: KeywordTerms) -> Floats:
    day, rows = pool.day, []
    about = {key: (day_of_report(one) == day, keyword_terms.open(one)) for key, one in articles.items()}
    for sentence in pool.sentences:
        reports, focused = about[sentence.article.id]
        own = [mention for mention in sentence.mentions if mention.day == day]
        as_news = any(not mention.background for mention in own)
        delay, nearness = (sentence.published - day).days, 1 / (1 + sentence.index)
        values = {
            "names_the_day": as_news,
            "names_it_as_background": bool(own) and not as_news,
            "names_the_date": any(mention.kind == "explicit" for mention in own),
            "names_another_day": len(own) < len(sentence.mentions),
            "written_next_day": delay == 1,
            "written_later": delay > 1,
            "reports_the_day": reports,
            "lead_of_report": reports * nearness,
            "keyword": keyword_terms.found_in(sentence.terms),
            "keyword_first": keyword_terms.found_in(sentence.terms[:4]),
            "lead_of_focused": focused * nearness,
        }
        rows.append([values[name] for name in _TIMING])
    return np.array(rows, float)


def _likeness(usage: WordUsage) -> Floats:
    """Return the cosine of each sentence with the centroid of each of some places."""
    centroids = usage.word_uses[:, [PLACES.index(place) for place in _LIKENED]].T
    return centroid_cosines(usage.words, centroids, usage.traits[:, 0])


def _social(usage: WordUsage, comments: Sequence[Terms]) -> Floats:
    if not comments:
        return np.full((usage.words.shape[0], len(SOCIAL_FEATURES)), np.nan)

    def echo(own: csr_array, theirs: csr_array, weights: Floats | float) -> list[Floats]:
        total = own @ (np.sqrt(theirs.sum(axis=0)) * weights)
        return [total / (own.sum(axis=1) + 3), total]

    words, pairs = usage.phrases.find(comments)
    echoes = np.column_stack([*echo(usage.words, words, usage.traits[:, 0]), *echo(usage.pairs, pairs, 1.0)])
    # Tweets quote the article and comments seldom do, so each day is put on one scale.
    return _against_best(echoes) * len(comments) / (len(comments) + _FEW_COMMENTS)


def _against_best(columns: Floats) -> Floats:
    shares: Floats = columns / (columns.max(axis=0) + 1e-9)
    return shares
