"""Finds the title that states a sentence's news."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from socialtl.analysis import AnalysedArticle, Sentence, is_news, title_of
from socialtl.lang import Claim, may_be_news, terms_of
from socialtl.model import Model
from socialtl.records import Kept, Subject
from socialtl.scoring import judge_title, opening_of
from socialtl.settings import Settings
from socialtl.text.vectors import dot_rows
from socialtl.timeline.day import DayPool, Headline
from socialtl.timeline.select.ranking import may_quote

_LONGEST = 200  # characters
_LEAST_FORM, _LEAST_NEWS = 0.5, 0.3
_SUBJECT_MERIT = 0.75  # an article unlike the rest is often a side story
_OWN_BONUS = 0.15  # of cosine: a title is written for its own article's opening
_MOST_TITLES = 200


class _Title(NamedTuple):
    text: str
    article: AnalysedArticle


class Headlines:
    """The titles that could head a day. `pool` holds nothing that is vetoed."""

    def __init__(self, pool: DayPool, settings: Settings, model: Model) -> None:
        self._pool, self._settings, self._model, self._encoder = pool, settings, model, model.encoder(settings)
        self._articles = {one.article.id: one for one in pool.articles}
        self._today = self._titles(pool.own_articles[:_MOST_TITLES])

    def of(self, sentence: Sentence, kept: Kept | None = None) -> Headline | None:
        """Return the best title for the sentence, of its own article or another of the day, or else the freeze's."""
        if kept:
            frozen = self._titles([self._articles[kept.headline]] if kept.headline in self._articles else [])
            return Headline(frozen[0].text, frozen[0].article.article.id) if frozen else None
        if not (article := self._articles.get(sentence.article.id)):
            return None
        if sentence.is_title:
            return Headline(sentence.text, sentence.article.id) if len(sentence.text) <= _LONGEST else None
        titles = [*self._titles([article]), *(one for one in self._today if one.article is not article)]
        if not titles:
            return None
        cosines = dot_rows(self._encoder.encode(one.text for one in titles), self._encoder.vector(sentence.text))
        if titles[0].article is article and sentence is opening_of(article):
            cosines[0] += _OWN_BONUS
        claim, rated = Claim.of(sentence.text, sentence.terms), []
        for title, cosine in zip(titles, cosines.tolist(), strict=True):
            if cosine >= self._model.similarity.headline and _agrees(title, claim, title.article is article):
                judgement = judge_title(title.text, self._encoder, self._model)
                if judgement.form >= _LEAST_FORM and judgement.news >= _LEAST_NEWS:
                    rated.append((cosine * (1 + judgement.merit), Headline(title.text, title.article.article.id)))
        return max(rated)[1] if rated else None

    def subjects(self) -> tuple[Subject, ...]:
        """Return the subjects that begin on the day under a title that could be printed."""
        named = {one.article_id: one for one in self._pool.subjects if one.article_id}
        titles = self._titles([self._articles[name] for name in named if name in self._articles])
        judged = ((one.article.article.id, judge_title(one.text, self._encoder, self._model)) for one in titles)
        return tuple(named[name] for name, one in judged if one.merit >= _SUBJECT_MERIT)

    def kept_subjects(self, kept: Kept) -> tuple[Subject, ...]:
        """Return a freeze's subjects, under their articles' present titles."""
        titles = {name: title_of(one.article) for name, one in self._articles.items()}
        return tuple(replace(one, label=one.label or titles.get(one.article_id or "", "")) for one in kept.subjects)

    def _titles(self, articles: Sequence[AnalysedArticle]) -> list[_Title]:
        quotable = (one for one in articles if is_news(one.article) and may_quote(one.article, self._settings))
        titles = (_Title(title_of(one.article), one) for one in quotable if not one.article.live)
        fitting = (one for one in titles if 0 < len(one.text) <= _LONGEST and may_be_news(one.text))
        return [one for one in fitting if not self._pool.rules.forbids_quoting(one.text, one.article.article)]


def _agrees(title: _Title, claim: Claim, is_own: bool) -> bool:
    """Return whether a title has the sentence's figures and state of affairs. A correction often misses the title."""
    stated = Claim.of(title.text, terms_of(title.text))
    if stated.figures and claim.figures and not stated.figures & claim.figures:
        return False
    return not stated.opposes(claim) and (
        is_own or (stated.negated == claim.negated and stated.figures <= claim.figures)
    )
