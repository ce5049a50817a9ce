"""Sends items to the events that may want them, and comments after their articles.

Every version on a route reaches every event that any version on it matched. The router keeps no text to make that so:
when a route gains an event late, it notes a request, and a backfill reads the input again.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cached_property

from socialtl.engine.routing import tables
from socialtl.engine.routing.tables import EVERYWHERE, FINGERPRINTS, MOST_WAITING, article_route, route_of, routes_of
from socialtl.engine.store import Control, ControlState, Journal, Notices, fingerprint, read_lines, read_versions
from socialtl.model import Model
from socialtl.records import Article, Comment, Decision, Edit, Entry, Event, Item, Notice, Record, Seal, Version
from socialtl.records.items import FINAL
from socialtl.records.versions import is_dated, time_of
from socialtl.tracking import Matcher

Deliveries = defaultdict[str, list[Version[Record]]]  # by event, or for EVERYWHERE
_ROUTED_WITH = "model"
_LOCATIONS_IN_MEMORY = 20_000


class Router:
    """Routes one partition's items. A worker's routers share `notices`, and keep their rows for comments `on_disk`."""

    def __init__(
        self,
        model: Model,
        journal: Journal,
        most_waiting: int = MOST_WAITING,
        notices: Notices | None = None,
        *,
        on_disk: bool = False,
    ) -> None:
        self._model, self._journal = model, journal
        self._control = ControlState(journal, notices)
        self._locations = tables.CommentLocations(journal, _LOCATIONS_IN_MEMORY if on_disk else None)
        self.routes = tables.Routes(journal)
        self.requests = tables.BackfillRequests(journal)
        self._waiting = tables.WaitingComments(journal, most_waiting)
        self.horizon: int | None = None  # the latest arrival time of an item that has passed
        self._unnoted_until = -1  # the same, of the comments that passed and left no row

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self._control.events(), self._model)

    def learn(self, versions: Iterable[Version[Control]]) -> None:
        gone: set[str] = set()
        erases_author = False
        for version in versions:
            match version.record:
                case Event() as event:
                    self._define(Version(event, version.arrival))
                case Decision() as decision:
                    self._decide(Version(decision, version.arrival))
                    if decision.action == "erase":
                        erases_author |= bool(decision.author)
                        gone.add(decision.target[1])
                case Seal(entry=Entry() as entry):
                    self._follow(entry)
                case Edit(article=str() as article_id, event=event_id):
                    self._reach(article_route(article_id), {event_id})
                case Notice() as notice if notice.status in FINAL and self._control.add(version):
                    gone.add(notice.id)
        if gone:
            self._waiting.scrub(self.what_remains, None if erases_author else gone)

    def _follow(self, entry: Entry) -> None:
        """Send the items of a sealed or approved day to its event, whatever the definition says now."""
        for article_id in sorted(name for kind, name in entry.sources() if kind == "article"):
            self._reach(article_route(article_id), {entry.event})
        for one in entry.comments:
            route = article_route(one.article_id) if one.article_id else tables.comment_route(one.id)
            self._reach(route, {entry.event})

    def _decide(self, version: Version[Decision]) -> None:
        decision, control = version.record, self._control
        if decision.draft:
            self._follow(decision.draft)
        if article_id := decision.article:
            route = article_route(article_id)
            if decision.event and decision.action == "pin":
                self._reach(route, {decision.event})
            if decision.action in ("veto", "erase") and article_id not in control.decisions.banned_articles:
                # Every version that has passed needs a fingerprint. A canceled one may have passed with no row.
                since = 0 if control.notices.is_final("article", article_id) else self.routes.since(route)
                if since is not None and self.horizon is not None:
                    self.requests.request({FINGERPRINTS}, route, since)
        if decision.action == "erase" or (decision.action == "veto" and article_id):
            control.add(version)

    def locate(self, found: Iterable[tables.CommentLocation]) -> None:
        """Note each comment's article, before `route`. If it has changed, backfill all versions to every event."""
        for location in found:
            self._note_time(location.time)
            if (since := self._locations.add(location)) is not None:
                self.requests.request({EVERYWHERE}, location.route, since)

    def _note_time(self, time: int) -> None:
        if self.horizon is None:
            self._journal.add(_ROUTED_WITH, 0, [self._model.fingerprint])
        self.horizon = max(time, self.horizon or 0)

    def _define(self, version: Version[Event]) -> None:
        old, new = self._control.event(version.record.id), version.record
        if not self._control.add(version):
            return
        vars(self).pop("matcher", None)
        wider = not set(new.keywords) <= set(old.keywords) or new.seeds not in ((), old.seeds)
        if self.horizon is not None and (wider or (old.archived and not new.archived)):
            self.requests.request({new.id})

    def route(self, versions: Iterable[Version[Item]]) -> Deliveries:
        deliveries: Deliveries = defaultdict(list)
        for item, arrival in versions:
            self._note_time(time_of(arrival))
            if isinstance(item, Article) and self._control.is_banned(item):
                deliveries[EVERYWHERE] += fingerprint(item)
            remains = self.what_remains(item)
            if remains is None:
                continue
            route, matched = route_of(item), self.matcher.match(item)
            if isinstance(remains, Comment) and not remains.article_id and self._locations.has_moved(route):
                deliveries[EVERYWHERE].append(Version(remains, arrival))  # an edit need not wait for the backfill
            if isinstance(remains, Comment) and remains.article_id and not self.routes.has_article(route):
                self._hold(route, Version(remains, arrival), matched, deliveries)
            else:
                version = Version(remains, arrival)
                for route in routes_of(item):
                    self._pass(route, version, matched, deliveries)
        return deliveries

    def _hold(self, route: int, version: Version[Comment], tags: Set[str], deliveries: Deliveries) -> None:
        """Keep a comment until its article comes, but send it now to the events that tags have named."""
        for event in self._reach(route, tags):
            deliveries[event] += self._waiting.of(version.record.article_id or "")
        self._waiting.add(version)
        for event in self.routes.reached(route):
            deliveries[event].append(version)

    def _pass(self, route: int, version: Version[Item], matched: Set[str], deliveries: Deliveries) -> None:
        item, reached, since = version.record, self.routes.reached(route), self.routes.since(route)
        passing = [version]
        if isinstance(item, Article):
            passing += self._waiting.release(item.part_of if item.part_of and route != route_of(item) else item.id)
        time = min(time_of(one.arrival) for one in passing)
        if isinstance(item, Comment) and since is None and not reached and not (is_dated(item) or item.status):
            if not matched:
                self._unnoted_until = max(time, self._unnoted_until)
                return
            if time <= self._unnoted_until:  # a later version that matched nothing may have overtaken this one
                since = time
        requested: Set[str] = set()
        if since is not None:
            # If the article was awaited, some of its comments have been turned away from every event.
            requested = matched - reached if self.routes.has_article(route) else matched | reached
            self.requests.request(requested, route, min(since, time))
        self.routes.extend(route, matched, time)
        # What a backfill will bring is held back, lest an old version be shown before the newer one is found.
        for event in (reached | matched) - requested:
            sent = deliveries[event]
            sent += passing[1:] if sent and sent[-1] is version else passing  # a post passes on two routes

    def _reach(self, route: int, events: Set[str]) -> Set[str]:
        """Send the route to these events too. Gives those that it did not reach before."""
        gained = events - self.routes.reached(route)
        if (since := self.routes.since(route)) is not None:
            self.requests.request(gained, route, since)
        self.routes.extend(route, gained)
        return gained

    def request_fingerprints(self) -> None:
        """Request every version of each banned article, for a table that is older than fingerprints."""
        for article_id in sorted(self._control.decisions.banned_articles) if self.horizon is not None else ():
            self.requests.request({FINGERPRINTS}, article_route(article_id))

    def turn_away(self) -> list[Version[Comment]]:
        """Remove and return the comments past the limit on waiting. A backfill fetches them if their article comes."""
        turned = list(self._waiting.overflow())
        for comment, arrival in turned:
            self.routes.extend(route_of(comment), set(), time_of(arrival), awaited=True)
        return turned

    def open_requests(self) -> set[int]:
        return set(self.requests.open)

    def waiting_comments(self) -> int:
        return len(self._waiting)

    def what_remains(self, item: Item) -> Item | None:
        return self._control.what_remains(None, item)

    def restore(self, chunks: Iterable[tuple[str, bytes]], time: int) -> None:
        """Load stored lines. `time` is later than the arrival of any record that has passed."""
        routed_with = set()
        for group, data in chunks:
            if group == _ROUTED_WITH:
                routed_with |= {row[0] for _, row in read_lines(data)}
            elif group == tables.LOCATIONS_GROUP:
                for key, row in read_lines(data):
                    self._locations.add(tables.CommentLocation(key, *row))
                self._journal.take()
            elif group in (tables.ROUTES_GROUP, tables.REQUESTS_GROUP):
                for key, row in read_lines(data):
                    (self.routes if group == tables.ROUTES_GROUP else self.requests).load(key, row)
            else:
                for record, arrival in read_versions(data):
                    if isinstance(record, Comment):
                        self._waiting.add(Version(record, arrival))
                    elif not isinstance(record, Article):
                        self._control.add(Version(record, arrival))
        self._journal.take()
        self._waiting.scrub(self.what_remains)
        if routed_with:
            self.horizon = self._unnoted_until = time
        if routed_with - {self._model.fingerprint}:  # what matches a definition depends on the model and its language
            self._journal.drop(_ROUTED_WITH, 0)
            self._journal.add(_ROUTED_WITH, 0, [self._model.fingerprint])
            self.requests.request({event.id for event in self._control.events() if event.seeds or event.keywords})
