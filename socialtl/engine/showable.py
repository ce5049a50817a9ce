"""The current items among some records, whatever their events, less those that may not be shown."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache

from socialtl.engine.analysis import try_article
from socialtl.engine.copies import Copy, Position
from socialtl.engine.holdings import Holdings
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Ledger, sort_out
from socialtl.records import Article, Comment, Record
from socialtl.records.times import Moment, day_of, instant_of
from socialtl.text.analysis import AnalysedArticle
from socialtl.timeline.rules import Rules

_NO_EVENT = ""


def showable(records: Iterable[Record], now: datetime) -> tuple[list[Article], list[Comment], Rules]:
    """The newest copy of each item that is not removed, vetoed or yet to come, and the rules of all events."""
    journal = Journal(kept=False)
    ledger = Ledger(journal)
    control, items = sort_out([Copy(record, Position(count).arrival()) for count, record in enumerate(records)])
    for copy in control:
        ledger.add(copy)
    holdings = Holdings(_NO_EVENT, ledger, journal)
    for item in items:
        holdings.put(item)
    events = {None, *(decision.event for decision, _ in ledger.decisions)}
    decisions = [decision for event in events for decision in ledger.decisions.in_force(event)]
    vetoed = {one.article for one in decisions if one.article and one.action != "pin"} & holdings.articles.keys()
    analysed = {name: _analysed(copy.record) for name, copy in holdings.articles.items()} if vetoed else {}
    rules = Rules(decisions, [one for name in sorted(vetoed) if (one := analysed[name])])

    def is_due(*moments: Moment) -> bool:
        return all(instant_of(moment, UTC) <= now for moment in moments)

    @cache
    def is_withdrawn(article_id: str) -> bool:
        copy, text = holdings.articles.get(article_id), analysed.get(article_id)
        is_held = copy is not None and not is_due(copy.record.published, *holdings.embargoes(copy.record))
        return is_held or holdings.is_down("article", article_id) or bool(text and rules.forbids_article(text))

    articles = [one for one, _ in holdings.articles.values() if not is_withdrawn(one.id)]
    comments = [
        one
        for one, _ in holdings.comments.values()
        if is_due(one.published)
        and not (
            holdings.is_down("comment", one.id) or is_withdrawn(one.article_id or "") or rules.forbids_comment(one)
        )
    ]
    return articles, comments, rules


def _analysed(article: Article) -> AnalysedArticle | None:
    result = try_article(article, day_of(article.published, UTC))
    return result if isinstance(result, AnalysedArticle) else None
