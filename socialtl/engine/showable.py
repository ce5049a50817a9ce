"""The current items among some records, whatever their events, less those that may not be shown."""

from collections.abc import Iterable
from datetime import UTC, datetime

from socialtl.engine.copies import Copy, Position
from socialtl.engine.holdings import Holdings
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Ledger, sort_out
from socialtl.records import Article, Comment, Record
from socialtl.records.times import instant_of
from socialtl.timeline.rules import Rules

_NO_EVENT = ""


def showable(records: Iterable[Record], now: datetime) -> tuple[list[Article], list[Comment], Rules]:
    """The newest copy of each item that is not removed or embargoed, and the vetoes of all events together."""
    journal = Journal(kept=False)
    ledger = Ledger(journal)
    control, items = sort_out([Copy(record, Position(count).arrival()) for count, record in enumerate(records)])
    for copy in control:
        ledger.add(copy)
    holdings = Holdings(_NO_EVENT, ledger, journal)
    for item in items:
        holdings.put(item)
    events = {None, *(decision.event for decision, _ in ledger.decisions)}
    rules = Rules([decision for event in events for decision in ledger.decisions.in_force(event)])

    def is_withdrawn(article_id: str) -> bool:
        copy = holdings.articles.get(article_id)
        embargoes = holdings.embargoes(copy.record) if copy else []
        return holdings.is_down("article", article_id) or any(instant_of(one, UTC) > now for one in embargoes)

    articles = [one for one, _ in holdings.articles.values() if not is_withdrawn(one.id)]
    comments = [
        one
        for one, _ in holdings.comments.values()
        if not (holdings.is_down("comment", one.id) or is_withdrawn(one.article_id or "") or rules.forbids_comment(one))
    ]
    return articles, comments, rules
