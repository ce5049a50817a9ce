"""Serves a router's backfill requests from a second reading of the input."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from socialtl.engine.routing.router import Deliveries, Router
from socialtl.engine.routing.tables import EVERYWHERE, FINGERPRINTS, comment_route, route_of, routes_of
from socialtl.engine.store import fingerprint, notice_of
from socialtl.records import Article, Comment, Item, Notice, Position, Record, Version
from socialtl.records.items import HIDING
from socialtl.records.versions import time_of


class TimeSpan(NamedTuple):
    """A span of arrival times, both ends included."""

    since: int
    until: int
    articles_only: bool = False


class Backfill:
    """Two passes, each over its window: `survey` finds the routes that a wider definition takes in, and `collect`
    gathers every version on the requested routes. Live routing can go on between the calls."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._requests = dict(router.requests.open)
        self._widened = {event for one in self._requests.values() if one.route is None for event in one.events}
        self._requested: defaultdict[int, frozenset[str]] = defaultdict(frozenset)
        for request in self._requests.values():
            if request.route is not None:
                self._requested[request.route] |= request.events
        self._wants_moved = any(EVERYWHERE in events for events in self._requested.values())
        self._earliest: dict[int, int] = {}  # the time of the first record that was found on each route
        self._found: Deliveries = defaultdict(list)

    def run(self, read: Callable[[TimeSpan], Iterable[Version[Item]]]) -> Deliveries:
        """Make both passes with nothing between them. Call `complete` once the result is delivered."""
        self.survey(read(window) if (window := self.survey_window()) else ())
        self.collect(read(window) if (window := self.collect_window()) else ())
        return self.deliveries()

    def survey_window(self) -> TimeSpan | None:
        return self._window() if self._widened else None

    def survey(self, versions: Iterable[Version[Item]]) -> None:
        routes = self._router.routes
        for item, route in ((one, route) for one, _ in versions for route in routes_of(one)):
            if events := (self._router.matcher.match(item) | routes.reached(route)) & self._widened:
                routes.extend(route, events)
                self._requested[route] |= events

    def collect_window(self) -> TimeSpan | None:
        return self._window() if self._requested else None

    def collect(self, versions: Iterable[Version[Item]]) -> None:
        for (item, arrival), route in ((one, route) for one in versions for route in routes_of(one.record)):
            requested = self._requested.get(route, frozenset())
            if isinstance(item, Article) and FINGERPRINTS in requested:
                self._found[EVERYWHERE] += fingerprint(item)
            elif isinstance(item, Comment) and self._wants_moved:
                requested |= self._requested.get(comment_route(item.id), frozenset()) & {EVERYWHERE}
            if requested:
                self._earliest[route] = min(time_of(arrival), self._earliest.get(route, arrival))
            if requested and (remains := self._router.what_remains(item)):
                for address in requested - {FINGERPRINTS}:
                    self._found[address].append(Version(remains, arrival))

    def deliveries(self) -> Deliveries:
        """Return what was found, newest first, so that a corrected text is never shown on the way."""
        for address, versions in self._found.items():
            versions += [] if address == EVERYWHERE else list(self._stand_ins(versions))
            versions.sort(key=lambda version: -version.arrival)
        return self._found

    def _stand_ins(self, versions: list[Version[Record]]) -> Iterator[Version[Notice]]:
        """Yield an early notice for each version that may repeat an expired one, so that it lifts no removal."""
        for item, arrival in versions:
            if isinstance(item, Item) and item.status and item.status not in HIDING:
                since = self._router.routes.since(route := route_of(item))
                if since is not None and since < self._earliest.get(route, since):
                    yield Version(notice_of(item), Position.of(arrival)._replace(time=since).arrival())

    def complete(self) -> None:
        """Close the requests. Call it once the deliveries are safe."""
        for number in self._requests:
            self._router.requests.complete(number)

    def _window(self) -> TimeSpan:
        requests = self._requests.values()
        articles_only = all(request.events == {FINGERPRINTS} for request in requests)
        return TimeSpan(min(request.since for request in requests), self._router.horizon or 0, articles_only)
