"""Stories to and from stored lines, and the archiving that shrinks them."""

from collections.abc import Iterable

from socialtl.engine.changes import Change
from socialtl.engine.copies import Copy
from socialtl.engine.holdings import STATUSES
from socialtl.engine.journal import Journal, read_copies
from socialtl.engine.stories import Stories
from socialtl.engine.story import Story
from socialtl.records import Article, Comment, Notice

_ARCHIVED = "archived"


def loading_order(chunks: Iterable[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    """Items before the ledger: one that an erasure should have removed is then dropped, not just passed over."""
    return sorted(chunks, key=lambda chunk: "/" not in chunk[0])


def restore(stories: Stories, journal: Journal, chunks: Iterable[tuple[str, bytes]]) -> None:
    """Load some stored lines. The journal is left with what a crash kept from being tidied."""
    for group, data in chunks:
        event_id, _, part = group.rpartition("/")
        if part == _ARCHIVED:
            stories[event_id].archived = True
            continue
        for record, arrival in read_copies(data):
            if isinstance(record, Article | Comment):
                holdings = stories[event_id].holdings
                holdings.put(Copy(record, arrival))
                if holdings.arrival_of(record) != arrival:  # superseded, and a crash came before it was dropped
                    journal.drop(group, arrival)
            elif isinstance(record, Notice) and part == STATUSES:
                stories[event_id].holdings.statuses.add(Copy(record, arrival))
            else:
                stories.ledger.add(Copy(record, arrival))
            journal.already_stored(group, arrival, record)


def take_over(stories: Stories, journal: Journal, published: Iterable[Change]) -> None:
    """Call it once all the lines are loaded."""
    for change in published:
        stories[change.event].edition.adopt([change])
    for story in stories:
        for item, _ in list(story.holdings):
            story.holdings.scrub(item)
        story.take_over()
        reopen(story, journal)


def archive(story: Story, journal: Journal) -> list[Change]:
    """Keep only the items that the entries show, so that a removal can still find them."""
    shown = story.edition.shown_items()
    opening_days = {day for day, entry in story.edition.entries.items() if entry.subjects}
    shown |= {("article", one.article.id) for one in story.articles() if one.day in opening_days}
    for item, _ in list(story.holdings):
        if (item.type, item.id) not in shown:
            story.holdings.discard(item)
    story.archived = True
    journal.add(f"{story.event.id}/{_ARCHIVED}", 0, [])
    story.restart()
    edition = story.edition
    return [change for day in sorted(edition.notes) for change in edition.set_day(day, edition.entries.get(day), None)]


def reopen(story: Story, journal: Journal) -> None:
    """If its definition no longer says that it is archived. The router brings the items back, by a backfill."""
    if story.archived and not story.event.archived:
        story.archived = False
        journal.drop(f"{story.event.id}/{_ARCHIVED}", 0)
