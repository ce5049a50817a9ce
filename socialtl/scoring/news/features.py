"""What the heads read of a sentence or a title. Training and serving both come here."""

from collections.abc import Container, Sequence
from datetime import date
from functools import cached_property
from math import log, log1p, sqrt

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence, title_of
from socialtl.lang import reports_speech, sentence_traits, title_traits
from socialtl.model import Model, Reading
from socialtl.scoring.days import KeywordTerms
from socialtl.scoring.news.context import Echo, Openings, Usage, Wording, opening_of
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES, article_features
from socialtl.settings import Settings
from socialtl.text.encoder import Encoder
from socialtl.text.vectors import Floats, dot_rows, unit_rows

_OWN_FEATURES = """brief short one_sentence untitled fresh_opening fresh_dates speech_share standalone_share
keyword_in_opening keyword_share keyword_count opening_like_keywords opening later_in_brief position_in_short
undated_in_short words_in_short names_the_day names_yesterday names_an_older_day written_later keyword keyword_early
like_keywords like_opening opening_of_another_day opening_was_told like_story articles_today articles_before""".split()
NEWS_FEATURES = (*ARTICLE_FEATURES, *_OWN_FEATURES, *Echo._fields, *Wording._fields)
_BRIEF, _SHORT = 4, 9  # sentences. A short article has little room for anything but news
_READ_SENTENCES = 200  # of an article
_EARLY_TERMS, _USUAL_WORDS = 6, 25
_FEWEST_FOR_A_STORY = 4  # openings


def meaning_of(layers: Floats) -> Reading:
    return Reading(np.empty(0), layers, frozenset())


def read_title(title: str, encoder: Encoder) -> Reading:
    return Reading(np.empty(0), encoder.layers(title), title_traits(title))


class SentenceReader:
    """Reads sentences for one day. No reading depends on an article that came later, except the sentence's own."""

    def __init__(
        self,
        day: date,
        articles: Sequence[AnalysedArticle],
        keywords: Sequence[str],
        settings: Settings,
        model: Model,
        unread: Container[str] = (),
    ) -> None:
        """Encode the openings of the articles, apart from the `unread`, which are no context for the others."""
        self._day, self._model, self._parser = day, model, model.parser(settings)
        self.encoder = model.encoder(settings)
        originals = [one for one in articles if one.article.id not in unread]
        self.openings, self._originals = Openings(day, originals, self.encoder), originals
        self._articles = {one.article.id: one for one in articles}
        self._keywords, self._keyword_text = KeywordTerms.of(keywords).terms, ", ".join(keywords)

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._day, self._originals)  # a day of bare titles never needs it

    def read(self, sentences: Sequence[Sentence]) -> list[Reading]:
        """Return the readings without their traits, which need a parse."""
        own = article_features(sentences, self._articles, self._model)
        articles = {name: self._of_article(self._articles[name]) for name in {one.article.id for one in sentences}}
        readings = []
        for sentence, row in zip(sentences, own, strict=True):
            of_article = articles[sentence.article.id]
            values = of_article | self._of_sentence(sentence, "keyword_count" in of_article)
            values |= self.openings.echo(sentence)._asdict() | self._usage.wording(sentence)._asdict()
            others = [values.get(name, np.nan) for name in NEWS_FEATURES[len(row) :]]
            readings.append(Reading(np.concatenate([row, others]), self.encoder.layers(sentence.text), frozenset()))
        return readings

    def with_traits(self, sentence: Sentence, reading: Reading) -> Reading:
        before = self._articles[sentence.article.id].sentences[: min(sentence.index, _READ_SENTENCES)]
        earlier = " ".join(one.text for one in before)
        return reading._replace(traits=sentence_traits(self._parser.parse(sentence.text), self._keywords, earlier))

    def is_one_of_few(self, sentence: Sentence) -> bool:
        """Return whether it is from a short article or, as a title, from a quiet day."""
        return (
            len(self.openings.today if sentence.is_title else self._articles[sentence.article.id].sentences) <= _SHORT
        )

    def _of_article(self, article: AnalysedArticle) -> dict[str, float]:
        """Measure whether an article is a report, and on the story. One with no keyword came in for another reason."""
        sentences = article.sentences[:_READ_SENTENCES]
        fresh = [sum(abs((article.day - one.day).days) <= 1 for one in own.mentions) for own in sentences]
        values: dict[str, float] = {
            "brief": len(sentences) <= _BRIEF,
            "short": len(sentences) <= _SHORT,
            "one_sentence": len(sentences) == 1,
            "untitled": not title_of(article.article),
            "fresh_opening": any(fresh[:3]),
            "fresh_dates": log1p(sum(fresh)),
            "speech_share": sum(reports_speech(one.text) for one in sentences) / len(sentences),
            "standalone_share": sum(one.standalone for one in sentences) / len(sentences),
        }
        if any(keyed := [not self._keywords.isdisjoint(one.terms) for one in sentences]):
            values |= {
                "keyword_in_opening": any(keyed[:2]),
                "keyword_share": sqrt(sum(keyed) / len(sentences)),
                "keyword_count": log1p(sum(keyed)),
                "opening_like_keywords": self._cosine(self._opening_vector(article), self._keyword_text),
            }
        return values

    def _of_sentence(self, sentence: Sentence, has_keywords: bool) -> dict[str, float]:
        article, openings = self._articles[sentence.article.id], self.openings
        first, vector = opening_of(article) or sentence, self.encoder.vector(sentence.text)
        is_short = len(article.sentences) <= _SHORT
        delays = {(self._day - one.day).days for one in sentence.mentions}
        values: dict[str, float] = {
            "opening": sentence is opening_of(article),
            "later_in_brief": sentence.index > 0 and len(article.sentences) <= _BRIEF,
            "position_in_short": log1p(sentence.index) * is_short,
            "undated_in_short": is_short and not sentence.mentions,
            "words_in_short": log(sentence.words / _USUAL_WORDS) * is_short,
            "names_the_day": any(one.day == self._day and not one.background for one in sentence.mentions),
            "names_yesterday": 1 in delays,
            "names_an_older_day": max(delays, default=0) > 1,
            "written_later": sentence.published > self._day,
            "like_opening": float(dot_rows(vector, self._opening_vector(article))),
            "opening_of_another_day": first.day != self._day,
            "opening_was_told": openings.echo(opening_of(article) or article.sentences[0]).nearest_before,
            "articles_today": log1p(len(openings.today)),
            "articles_before": log1p(openings.earlier),
        }
        if len(openings.today) + openings.earlier >= _FEWEST_FOR_A_STORY:
            values["like_story"] = float(dot_rows(vector, unit_rows(openings.mean)))
        if has_keywords:
            values["keyword"] = not self._keywords.isdisjoint(sentence.terms)
            values["keyword_early"] = not self._keywords.isdisjoint(sentence.terms[:_EARLY_TERMS])
            values["like_keywords"] = self._cosine(vector, self._keyword_text)
        return values

    def _opening_vector(self, article: AnalysedArticle) -> Floats:
        return self.encoder.vector((opening_of(article) or article.sentences[0]).text)

    def _cosine(self, vector: Floats, text: str) -> float:
        return float(dot_rows(vector, self.encoder.vector(text)))
