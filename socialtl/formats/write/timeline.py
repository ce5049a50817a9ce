"""One event's entries seen as a whole: what every export and page is drawn from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from socialtl.formats.write.brand import Brand
from socialtl.formats.write.display import day_address, event_path, one_line
from socialtl.records import Entry, Overview, Subject
from socialtl.records.outputs import count_key_days
from socialtl.records.times import instant_of, parse_moment

COLOURS = 8  # as many as styles/page.css has
_SAME_DAY_EVERYWHERE = time(10, tzinfo=UTC)  # from Hawaii to New Zealand


@dataclass(frozen=True, slots=True)
class ThreadSpan:
    """A thread across all its days, under its latest label. A minor thread of one day has no colour."""

    id: str
    label: str
    days: tuple[date, ...]
    number: int
    colour: int | None


@dataclass(frozen=True, eq=False)
class Timeline:
    """An event's entries in date order, with its overview. `revised` is known only to a server."""

    overview: Overview
    entries: tuple[Entry, ...]
    revised: Mapping[date, datetime] = field(default_factory=dict)
    address: str | None = None  # of its page
    brand: Brand = field(default_factory=Brand)

    @property
    def event(self) -> str:
        return self.overview.event

    @property
    def title(self) -> str:
        return one_line(self.overview.title) or one_line(self.event)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.overview.timezone)

    @property
    def is_open(self) -> bool:
        return any(entry.status == "open" for entry in self.entries[-1:])

    @cached_property
    def threads(self) -> dict[str, ThreadSpan]:
        """The threads by id, the longest first."""
        days: dict[str, dict[date, None]] = defaultdict(dict)
        for entry in self.entries:
            for sentence in entry.sentences:
                days[sentence.thread][entry.day] = None
        labels = {one.id: one_line(one.label) for entry in self.entries for one in entry.threads if one.label}
        numbers = {thread: number for number, thread in enumerate(days)}
        longest = sorted(days, key=lambda thread: -len(days[thread]))
        named = [thread for thread in longest if labels.get(thread)]
        main = sorted(named[:COLOURS], key=numbers.__getitem__)
        colours = _colour_threads(self.entries, main, {thread for thread in named if len(days[thread]) > 1})
        spans = (ThreadSpan(id, labels.get(id, ""), tuple(days[id]), numbers[id], colours.get(id)) for id in longest)
        return {span.id: span for span in spans}

    @property
    def main_threads(self) -> list[ThreadSpan]:
        """The longest labelled threads, each of its own colour, in the order in which they began."""
        return sorted([span for span in self.threads.values() if span.label][:COLOURS], key=lambda span: span.number)

    @cached_property
    def shifts(self) -> list[tuple[date, Subject]]:
        """Each day on which the subject changes, with the first subject that begins on it."""
        return [(entry.day, entry.subjects[0]) for entry in self.entries if entry.subjects]

    @cached_property
    def key_days(self) -> frozenset[date]:
        """The days that "Catch me up" shows."""
        present = {entry.day for entry in self.entries}
        return frozenset([day for day in self.overview.recap if day in present][: count_key_days(len(present))])

    def start_of(self, day: date) -> datetime:
        return instant_of(day, self.zone)

    def dated(self, entry: Entry) -> datetime:
        """Return a time that falls on the entry's day in any reader's zone. An open day's is never in the future."""
        last = self.start_of(entry.day + timedelta(1)) - timedelta(seconds=1)
        moment = min(max(datetime.combine(entry.day, _SAME_DAY_EVERYWHERE), self.start_of(entry.day)), last)
        return (min(moment, self._changed(entry)) if entry.status == "open" else moment).astimezone(UTC)

    def updated(self, entry: Entry) -> datetime:
        return max(self._changed(entry), self.dated(entry))

    def _changed(self, entry: Entry) -> datetime:
        """Return when the entry last changed, if that is known, or else when its latest source came out."""
        moments = [entry.day, self.revised.get(entry.day, entry.day)]
        moments += [parse_moment(sentence.published) for sentence in entry.sentences]
        return max(instant_of(moment, self.zone) for moment in moments).replace(microsecond=0)

    def address_of(self, day: date) -> str | None:
        return day_address(self.address, day) if self.address else None

    def on_site(self, site: str | None, brand: Brand) -> "Timeline":
        """Return the timeline as a newsroom's own. `site` is the address of its pages, if it has any."""
        return replace(self, address=site and f"{site.rstrip('/')}/{event_path(self.event)}", brand=brand)


def gather(entries: Iterable[Entry], titles: Mapping[str, str], overviews: Iterable[Overview] = ()) -> list[Timeline]:
    """Return a timeline for each event that has entries."""
    known = {overview.event: overview for overview in overviews}
    grouped: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.event, entry.day)):
        grouped[entry.event].append(entry)
    return [
        Timeline(known.get(event) or Overview(event=event, title=titles.get(event) or event), tuple(days))
        for event, days in grouped.items()
    ]


def joint_title(timelines: Iterable[Timeline]) -> str:
    return " · ".join(timeline.title for timeline in timelines) or "Timelines"


def brand_of(timelines: Iterable[Timeline]) -> Brand:
    return next((timeline.brand for timeline in timelines), Brand())


def along(entries: Iterable[Entry], thread: str) -> list[Entry]:
    """Return the thread's days, each with only its sentences and the comments that are matched to them."""
    found = []
    for entry in entries:
        if sentences := tuple(sentence for sentence in entry.sentences if sentence.thread == thread):
            ids = {sentence.id for sentence in sentences}
            comments = tuple(comment for comment in entry.comments if comment.sentence_id in ids)
            headline = entry.headline if sentences[0] == entry.sentences[0] else None
            found.append(replace(entry, headline=headline, sentences=sentences, comments=comments))
    return found


def _colour_threads(entries: Iterable[Entry], main: list[str], lasting: set[str]) -> dict[str, int]:
    """Give each main thread a colour. Any other that lasts takes the one that has gone unused for longest."""
    colours = {thread: colour for colour, thread in enumerate(main)}
    last_used = dict.fromkeys(range(COLOURS), date.min)
    for entry in entries:
        present = [sentence.thread for sentence in entry.sentences if sentence.thread in lasting]
        for thread in sorted(present, key=lambda id: id not in colours):
            last_used[colours.setdefault(thread, min(last_used, key=last_used.__getitem__))] = entry.day
    return colours
