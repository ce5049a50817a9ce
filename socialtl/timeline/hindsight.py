"""What all of an event's articles, early and late, say about one day."""

from collections.abc import Sequence
from datetime import date, timedelta

from socialtl.scoring.days import day_of_report
from socialtl.scoring.evidence import CONTEXT_DAYS
from socialtl.text.analysis import AnalysedArticle, Sentence

_OPENING = 10  # sentences of a report that can speak for its day without naming it


class Archive:
    def __init__(self, articles: Sequence[AnalysedArticle]) -> None:
        self.articles = sorted(articles, key=lambda one: (one.day, one.article.id))
        self._bearing: dict[date, list[AnalysedArticle]] = {}
        for one in self.articles:
            named = {mention.day for sentence in one.sentences for mention in sentence.mentions}
            for day in named.union(one.day + timedelta(ahead) for ahead in range(-1, CONTEXT_DAYS + 1)):
                self._bearing.setdefault(day, []).append(one)

    def around(self, day: date) -> tuple[AnalysedArticle, ...]:
        """The articles that mention the day, or were published close to it."""
        return tuple(self._bearing.get(day, ()))

    @staticmethod
    def candidates(day: date, articles: Sequence[AnalysedArticle]) -> list[Sentence]:
        """The sentences that may be shown and that mention the day, or open a report from it or the morning after."""
        found = []
        for one in articles:
            delay = (one.day - day).days
            is_report = delay == 0 or (delay == 1 and _looks_back(one))
            for sentence in one.sentences:
                if sentence.standalone and (
                    (sentence.mentions and any(mention.day == day for mention in sentence.mentions))
                    or (is_report and sentence.index < _OPENING and (not delay or not _is_dated(sentence)))
                ):
                    found.append(sentence)
        return found


def _is_dated(sentence: Sentence) -> bool:
    return any(not mention.background and mention.day <= sentence.published for mention in sentence.mentions)


def _looks_back(article: AnalysedArticle) -> bool:
    """Whether it reports the day before it was published. One that never names that day speaks for its own."""
    if day_of_report(article) == article.day and any(map(_is_dated, article.sentences[:1])):
        return False
    eve = article.day - timedelta(1)
    return any(mention.day == eve for sentence in article.sentences for mention in sentence.mentions)
