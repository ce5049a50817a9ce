"""Renders the parts of an event's page once for all its readers. A change sends every one of them back at once."""

import asyncio
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from markupsafe import Markup

from socialtl.formats.write import Timeline, blog_update, live_blog, macro
from socialtl.records import Entry
from stream.web.view import Page

Value = TypeVar("Value")
_MOST_FRAGMENTS = 6_000
_GRACE_SECONDS = 5


class Fragments:
    """One event's. After a change, a part that would come out the same is taken over from before it.

    What nobody asks for again is dropped within seconds, as it may hold text that has come down.
    """

    def __init__(self) -> None:
        self._by_place: dict[Hashable, object] = {}
        self._by_content: dict[Hashable, object] = {}
        self._before: dict[Hashable, object] = {}

    def expire(self) -> None:
        if self._by_content and not self._before:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._before.clear)
        self._before |= self._by_content
        self._by_place, self._by_content = {}, {}

    def _get(self, place: Hashable, content: Callable[[], Hashable], make: Callable[[], Value]) -> Value:
        if place not in self._by_place:
            if len(self._by_place) >= _MOST_FRAGMENTS:
                self._by_place, self._by_content = {}, {}
            key = place, content()
            self._by_place[place] = self._by_content[key] = self._before.pop(key, None) or make()
        return cast(Value, self._by_place[place])

    def days(self, timeline: Timeline, page: Page) -> Markup:
        def day(entry: Entry) -> str:
            def content() -> Hashable:
                strands = (timeline.threads[one.thread] for one in entry.sentences)
                looks = tuple((one.label, one.colour, len(one.days) > 1) for one in strands)
                return entry, looks, entry.day in timeline.key_days

            return self._get((entry.day, variant), content, lambda: macro("day.html", "day")(timeline, entry, page))

        variant = _variant(page)
        return Markup("".join(map(day, page.entries)))

    def guide(self, timeline: Timeline, page: Page) -> tuple[Markup, Markup]:
        """Return the chart's bars, and the lists under it."""

        def make() -> tuple[Markup, Markup]:
            bars, lists = macro("guide.html", "bars"), macro("guide.html", "lists")
            return bars(timeline, page), lists(timeline, page, page.followed)

        return self._get(("guide", _variant(page)), object, make)

    def blog(self, timeline: Timeline, page: Page, address: str) -> Markup:
        def update(entry: Entry) -> bytes:
            def content() -> Hashable:
                return entry, timeline.overview.timezone, timeline.revised.get(entry.day)

            return self._get((entry.day, variant), content, lambda: blog_update(timeline, entry, address))

        variant = address, *_variant(page)[:2]
        return Markup(live_blog(timeline, map(update, page.entries), address))


def _variant(page: Page) -> tuple[object, ...]:
    """Return all that a part's text and links take from the address."""
    return page.view.view, page.followed and page.followed.id, page.view.embed, page.view.theme
