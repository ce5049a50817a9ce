"""The input without the text of what is gone for good. It gives the same timelines."""

from collections.abc import Iterable, Iterator

from socialtl.engine.copies import Copy
from socialtl.engine.decisions import without_name
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Ledger, sort_out
from socialtl.engine.notices import notice_of
from socialtl.records import Article, Comment, Decision, Record
from socialtl.records.items import FINAL


def purged(copies: Iterable[Copy[Record]]) -> Iterator[Record]:
    """In order of arrival. An erasure in one event alone removes nothing, as other events may show the item."""
    ordered = sorted(copies, key=lambda copy: copy.arrival)
    ledger = Ledger(Journal(kept=False))
    for copy in sort_out(ordered)[0]:
        ledger.add(copy)
    for record, _ in ordered:
        if isinstance(record, Decision) and record.author and ledger.decisions.erases_author(None, record.author):
            yield without_name(record)
        elif not isinstance(record, Article | Comment):
            yield record
        elif record.status in FINAL:
            yield notice_of(record)
        elif remains := ledger.what_remains(None, record):
            yield remains
