"""What has been published of one event. Only a difference from it is a change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from socialtl.records import Change, DayNotes, Entry, Overview
from socialtl.records.changes import Document, DocumentKind
from socialtl.records.items import POST_MARK
from socialtl.records.outputs import entry_key, unedited_entry


class Published:
    def __init__(self, event_id: str) -> None:
        self._event_id = event_id
        self.entries: dict[date, Entry] = {}
        self.notes: dict[date, DayNotes] = {}
        self.overview: Overview | None = None
        self._days_citing: defaultdict[tuple[str, str | None], set[date]] = defaultdict(set)
        self._posts: defaultdict[str, set[str]] = defaultdict(set)

    def posts_of(self, blog_id: str) -> set[str]:
        """Return the posts that were ever cited, and whose ids name this blog."""
        return self._posts.get(blog_id, set())

    def forget(self) -> None:
        self.entries, self.notes, self.overview = {}, {}, None
        self._days_citing.clear()
        self._posts.clear()

    def days(self) -> set[date]:
        return {*self.entries, *self.notes}

    def unedited(self, day: date) -> Entry | None:
        return unedited_entry(self.entries.get(day), self.notes.get(day))

    def adopt(self, changes: Iterable[Change]) -> None:
        """Take up what an earlier run published."""
        for change in changes:
            match change.document:
                case Entry() as entry:
                    self.set_day(entry.day, entry, self.notes.get(entry.day))
                case DayNotes() as notes:
                    self.set_day(notes.day, self.entries.get(notes.day), notes)
                case Overview() as overview:
                    self.overview = overview

    def set_day(self, day: date, entry: Entry | None, notes: DayNotes | None) -> list[Change]:
        key, changes = entry_key(self._event_id, day), []
        if self.entries.pop(day, None) != entry:
            changes.append(Change("entry", key, entry))
        if self.notes.pop(day, None) != notes:
            changes.append(Change("notes", key, notes))
        self.entries |= {day: entry} if entry else {}
        self.notes |= {day: notes} if notes else {}
        for document in (entry, notes) if changes else ():
            self.index(document)
        return changes

    def set_overview(self, overview: Overview | None) -> list[Change]:
        before, self.overview = self.overview, overview
        return [Change("overview", self._event_id, overview)] if overview != before else []

    def documents(self) -> dict[tuple[DocumentKind, str], Document]:
        found: dict[tuple[DocumentKind, str], Document] = {}
        found |= {("entry", entry_key(self._event_id, day)): one for day, one in self.entries.items()}
        found |= {("notes", entry_key(self._event_id, day)): one for day, one in self.notes.items()}
        return found | {("overview", self._event_id): self.overview} if self.overview else found

    def index(self, document: Entry | DayNotes | None) -> None:
        if document:
            self.cite(document.day, cited_by(document))

    def cite(self, day: date, items: Iterable[tuple[str, str | None]]) -> None:
        for item in items:
            self._days_citing[item].add(day)
            if item[1] and (blog := item[1].rpartition(POST_MARK)[0]):
                self._posts[blog].add(item[1])

    def days_citing(self, kind: str, item_id: str) -> set[date]:
        """Return the days whose documents or seal show the item or lean on it, or once did."""
        return self._days_citing.get((kind, item_id), set())


def cited_by(document: Entry | DayNotes) -> Iterator[tuple[str, str | None]]:
    """Yield the type and id of each item that a document shows or leans on."""
    if isinstance(document, Entry):
        yield from document.sources()
        yield from (("article", one.article_id) for one in document.comments)
    else:
        yield from (("article", one.article_id) for one in document.runners_up)
        yield from (("comment", one.id) for one in document.runners_up if one.type == "comment")
        for entry in filter(None, (document.unedited, document.draft)):
            yield from cited_by(entry)
