"""Ranks a story's days by how often, how prominently and how late the articles speak of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from socialtl.analysis import AnalysedArticle
from socialtl.lang import Mention, terms_of
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats

_OPENING_TERMS = 40

_DELAYS = ("weeks_before", "days_before", "same_day", "next_day", "within_week", "within_month", "later")
_LONGEST_DELAYS = (-8, -1, 0, 1, 7, 30)
_COUNTS = (
    *(f"{what}_{delay}" for what in ("articles", "focused", "keyed") for delay in _DELAYS),
    *("mentions", "keyed", "explicit", "explicit_keyed", "explicit_after", "weekday", "in_lead", "in_lead_keyed"),
    *("sure", "sure_in_focused_lead", "ahead", "background"),
    *("in_first_keyed", "articles", "focused", "publication_days", "publication_days_after"),
    *("published", "published_focused", "published_next", "published_next_focused", "reports", "reports_focused"),
)
_COMPARED = ("keyed", "focused", "published", "reports_focused", "publication_days")
_REACHES = (3, 15, 90)  # days on each side
_NEIGHBOURS = {
    f"{name}_{side}": (name, step) for name in ("sure", "keyed") for side, step in (("previous", -1), ("following", 1))
}
DAY_FEATURES = (*_COUNTS, *(f"{name}_share_{reach}" for name in _COMPARED for reach in _REACHES), *_NEIGHBOURS)
_LEAD = 3
_FRESH_DAYS = 2


@dataclass(frozen=True)
class KeywordTerms:
    """The terms of an event's keywords. With no keywords, everything is about the event."""

    terms: frozenset[str]

    @classmethod
    def of(cls, keywords: Iterable[str]) -> "KeywordTerms":
        return cls(frozenset(term for keyword in keywords for term in terms_of(keyword)))

    def found_in(self, terms: Terms) -> bool:
        return not self.terms or not self.terms.isdisjoint(terms)

    def open(self, article: AnalysedArticle) -> bool:
        """Return whether the title or the lead has one."""
        return self.found_in(article.terms[:_OPENING_TERMS])


def day_of_report(article: AnalysedArticle) -> date:
    """Return the day whose news the article breaks: a morning paper's lead says "yesterday"."""
    for sentence in article.sentences[:_LEAD]:
        for mention in sentence.mentions:
            if not mention.background and 0 <= (article.day - mention.day).days <= _FRESH_DAYS:
                return mention.day
    return article.day


class DayMentions(NamedTuple):
    """All that the ranking of days needs of an article. Days are ordinals."""

    published: int
    reported: int
    focused: bool  # its opening has a keyword
    rows: tuple[tuple[int, ...], ...]  # day, sentence, has a keyword, and the mention's `_traits`

    @classmethod
    def of(cls, article: AnalysedArticle, keyword_terms: KeywordTerms) -> "DayMentions":
        # Tomorrow's weekday with a past verb may be of either week, and counts for neither.
        rows = tuple(
            (mention.day.toordinal(), one.index, keyword_terms.found_in(one.terms), *_traits(mention))
            for one in article.sentences
            for mention in one.mentions
            if mention.kind != "weekday" or mention.ahead or mention.day <= max(one.day, article.day)
        )
        return cls(article.day.toordinal(), day_of_report(article).toordinal(), keyword_terms.open(article), rows)


def _traits(mention: Mention) -> tuple[bool, ...]:
    is_sure = mention.sure and not mention.background
    return mention.kind == "explicit", mention.kind == "weekday", is_sure, mention.ahead, mention.background


def day_features(articles: Sequence[DayMentions]) -> tuple[list[date], Floats]:
    """Return the days that were written on or about, in order, and their standardised `DAY_FEATURES`."""
    if not articles:
        return [], np.empty((0, len(DAY_FEATURES)))
    days, counts = _count(articles)
    shares = []
    for name in _COMPARED:
        own = counts[name]
        running = np.concatenate([[0], np.cumsum(own)])
        for reach in _REACHES:
            first, end = np.searchsorted(days, days - reach), np.searchsorted(days, days + reach, "right")
            shares.append(5 * own / (running[end] - running[first] + 3))
    neighbours = [
        np.interp(days + step, days, counts[name]) * np.isin(days + step, days) for name, step in _NEIGHBOURS.values()
    ]
    features = np.log1p(np.column_stack([*(counts[name] for name in _COUNTS), *shares, *neighbours]))
    standard = (features - features.mean(axis=0)) / (features.std(axis=0) + 0.05)
    return [date.fromordinal(day) for day in days.tolist()], standard


def _count(articles: Sequence[DayMentions]) -> tuple[NDArray[np.int64], dict[str, Floats]]:
    published, reported, is_focused = np.array([(one.published, one.reported, one.focused) for one in articles]).T
    last = published.max()
    rows = [(number, *row) for number, one in enumerate(articles) for row in one.rows if row[0] <= last]
    article, day, index, keyed, explicit, weekday, sure, ahead, background = np.array(rows, np.int64).reshape(-1, 9).T
    days = np.unique(np.concatenate([day, published, published - 1, reported]))

    def tally(on: NDArray[np.int64], weights: NDArray[np.generic] | None = None) -> Floats:
        counted = None if weights is None else weights.astype(float)
        return np.bincount(np.searchsorted(days, on), counted, len(days)).astype(float)

    def firsts(within: NDArray[np.int64]) -> NDArray[np.bool_]:
        marks = np.zeros(len(day), bool)
        marks[np.unique(day * (within.max(initial=0) + 1) + within, return_index=True)[1]] = True
        return marks

    delay = published[article] - day
    once, once_a_day = firsts(article), firsts(published[article])
    of_mentions = {"articles": once, "focused": once * is_focused[article], "keyed": keyed}
    for name, weights in list(of_mentions.items()):
        for band, label in enumerate(_DELAYS):
            of_mentions[f"{name}_{label}"] = weights * (np.searchsorted(_LONGEST_DELAYS, delay) == band)
    of_mentions |= {
        "mentions": np.ones(len(day)),
        "explicit": explicit,
        "explicit_keyed": explicit * keyed,
        "explicit_after": explicit * (delay > 0),
        "weekday": weekday,
        "sure": sure,
        "sure_in_focused_lead": sure * (index < _LEAD) * is_focused[article],
        "ahead": ahead,
        "background": background,
        "in_lead": index < _LEAD,
        "in_lead_keyed": (index < _LEAD) * keyed,
        "in_first_keyed": (index == 0) * keyed,
        "publication_days": once_a_day,
        "publication_days_after": once_a_day * (delay > 0),
    }
    counts = {name: tally(day, weights) for name, weights in of_mentions.items()}
    for name, on in (("published", published), ("published_next", published - 1), ("reports", reported)):
        counts |= {name: tally(on), f"{name}_focused": tally(on, is_focused)}
    return days, counts
