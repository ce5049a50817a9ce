"""What the tracker carries from day to day. All of it is bounded, so the effect of a change dies out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from socialtl.records import Subject
from socialtl.tracking.vectors import ArticleVector

T = TypeVar("T")

MEMBERS, MEMBERS_A_DAY = 24, 8
OTHERS, OTHERS_A_DAY = 24, 16
VETOES = 16
LOOK_BACK = timedelta(365)


class TrackerExample(NamedTuple):
    day: date
    vector: ArticleVector
    subject: Subject | None = None


Examples = Sequence[TrackerExample]


@dataclass(frozen=True, slots=True)
class TrackerState:
    """The tracker's examples after a day, in order of time. They are shared with the states of other days."""

    seeds: tuple[ArticleVector, ...]
    keywords_suffice: bool  # no seed holds a keyword, so the seeds cannot tell in which sense it is meant
    since: date | None = None  # the day of the last member, or else the first day that was judged
    members: tuple[TrackerExample, ...] = ()  # surely of the story
    others: tuple[TrackerExample, ...] = ()  # surely not
    vetoes: tuple[TrackerExample, ...] = ()  # refused by an editor, for whatever reason
    subjects: tuple[tuple[date, Subject], ...] = ()  # those that an article may still continue, with their first days

    @property
    def positives(self) -> tuple[ArticleVector, ...]:
        """A seed that also came in the feed counts once."""
        return tuple(dict.fromkeys([*self.seeds, *(member.vector for member in self.members)]))

    def on(self, day: date) -> "TrackerState":
        """Return the state without what is too old by that day."""
        members, others, vetoes = (
            tuple(example for example in examples if day - example.day <= LOOK_BACK)
            for examples in (self.members, self.others, self.vetoes)
        )
        since = max(self.since or day, day - LOOK_BACK)
        subjects = self.subjects if members or any(day - first <= LOOK_BACK for first, _ in self.subjects) else ()
        return replace(self, since=since, members=members, others=others, vetoes=vetoes, subjects=subjects)

    def taught(self, members: Examples = (), others: Examples = (), vetoes: Examples = ()) -> "TrackerState":
        """Add a sample of one day's examples, so that a busy day does not push out all earlier ones."""
        return replace(
            self,
            since=members[-1].day if members else self.since,
            members=(*self.members, *sample_evenly(members, MEMBERS_A_DAY))[-MEMBERS:],
            others=(*self.others, *sample_evenly(others, OTHERS_A_DAY))[-OTHERS:],
            vetoes=(*self.vetoes, *vetoes)[-VETOES:],
        )


def sample_evenly(items: Sequence[T], most: int) -> Sequence[T]:
    """Return at most that many items, evenly spaced and ending with the last."""
    return items if len(items) <= most else [items[(step + 1) * len(items) // most - 1] for step in range(most)]
