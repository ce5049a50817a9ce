"""What is carried from one entry to the next. The look-back counts entries, so empty days change nothing."""

from dataclasses import dataclass

from socialtl.records import Thread
from socialtl.text.duplicates import Claim
from socialtl.timeline.entities import Entity

LOOK_BACK = 14

Summary = tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class LiveThread:
    thread: Thread
    centre: Entity
    days: tuple[tuple[Entity, ...], ...]  # the entities of its latest active days
    idle: int = 0  # entries since it last had a sentence


@dataclass(frozen=True, slots=True)
class Memory:
    summaries: tuple[Summary, ...] = ()
    threads: tuple[LiveThread, ...] = ()
