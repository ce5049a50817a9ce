"""The stories in one place, such as a process or a partition, with the ledger that they share."""

from collections.abc import Iterable, Iterator

from socialtl.engine.copies import Copy
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Control, Ledger
from socialtl.engine.story import Story
from socialtl.records import Decision, Event
from socialtl.scoring.model import Model
from socialtl.settings import Settings


class Stories:
    def __init__(self, settings: Settings, model: Model, journal: Journal) -> None:
        self._settings, self._model, self._journal = settings, model, journal
        self.ledger = Ledger(journal)
        self._stories: dict[str, Story] = {}
        self._cause = 0

    def __iter__(self) -> Iterator[Story]:
        return iter([self._stories[event_id] for event_id in sorted(self._stories)])

    def __getitem__(self, event_id: str) -> Story:
        if event_id not in self._stories:
            self._stories[event_id] = Story(
                event_id, self.ledger, self._journal, self._settings, self._model, self._cause
            )
        return self._stories[event_id]

    def begin_batch(self, cause: int) -> None:
        self._cause = cause
        for story in self._stories.values():
            story.cause = cause

    def learn(self, copies: Iterable[Copy[Control]]) -> set[str]:
        """Gives the events whose definitions changed."""
        redefined = set()
        for copy in copies:
            record = copy.record
            if not self.ledger.add(copy):
                continue
            if isinstance(record, Event):
                redefined.add(record.id)
                continue
            for story in self._stories.values():
                if not isinstance(record, Decision):
                    story.notice(record.type, record.id)
                elif record.event in (None, story.event.id):
                    story.decide(record)
        for event_id in redefined:
            if event_id not in self._stories or self[event_id].event != self.ledger.event(event_id):
                self[event_id].restart()
        return redefined
