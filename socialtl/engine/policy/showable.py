"""What may be shown of some records outside any one timeline: as scores, as seeds, or as stories to follow."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from socialtl.analysis import Sentence, analyse_in_utc
from socialtl.editorial import FingerprintIndex, Rules, pieces_of
from socialtl.engine.policy.policy import Policy
from socialtl.engine.store import ItemStore, fingerprint, split_control
from socialtl.model import Model
from socialtl.records import Article, Comment, Event, Item, Position, Record, Version
from socialtl.tracking import Matcher

_NO_EVENT = ""


class Showable:
    """A veto in any event counts. An item must also pass the clock and the days of each event that it matches."""

    def __init__(self, records: Iterable[Record], now: datetime, model: Model) -> None:
        self._store, self._now = ItemStore.temporary(), now
        self._control = self._store.control
        control, items = split_control(Version(one, Position(count).arrival()) for count, one in enumerate(records))
        self._versions = [item for item, _ in items if isinstance(item, Article)]
        for version in control:
            self._control.add(version)
        decisions = self._control.decisions
        for article in (one for one in self._versions if self._control.is_banned(one)):
            self._control.add_fingerprints_of(article)
        self._matcher, self._events_of = Matcher(self._control.events(), model), dict[tuple[str, str], set[str]]()
        for item in items:
            self._store.put(item)
            if item.record.events:
                self._events_of.setdefault((item.record.type, item.record.id), set()).update(item.record.events)
        scopes = {None, *(decision.event for decision, _ in decisions)}
        vetoes = {one for scope in scopes for one in decisions.in_force(scope) if one.action in ("veto", "erase")}
        self._on_days = [one for one in vetoes if one.target[0] in ("day", "event")]
        self._rules = Rules(list(vetoes.difference(self._on_days)), self._control.fingerprints)
        self._allowed_articles: dict[str, tuple[bool, set[str]]] = {}
        self._known_policies: dict[frozenset[str], list[Policy]] = {}

    def articles(self) -> list[Article]:
        return [one for one, _ in self._store.articles.scan() if self._article(one.id)[0]]

    def comments(self) -> list[Comment]:
        return [one for one, _ in self._store.comments.scan() if self._allows_comment(one)]

    def allows_sentence(self, sentence: Sentence) -> bool:
        return not self._rules.forbids_sentence(sentence)

    def title_of(self, article: Article) -> str | None:
        return None if self._rules.forbids_text(article.title or "") else article.title

    def whole_articles(self) -> list[Article]:
        """Return the articles of which every word may be shown, as a seed must be."""
        return [one for one in self.articles() if self._is_whole(one)]

    def _is_whole(self, article: Article) -> bool:
        if not self._rules.decisions:
            return True
        sentences = analysed.sentences if (analysed := analyse_in_utc(article)) else ()
        texts = filter(None, (article.title, article.abstract, article.text))
        return not any(map(self._rules.forbids_text, texts)) and not any(map(self._rules.forbids_sentence, sentences))

    def allowed_seeds(self, seeds: Iterable[str]) -> list[str]:
        """Leave out the seeds that hold vetoed text, or a sentence of an article that may not be shown."""
        hidden = [one for one in self._versions if not self._article(one.id)[0]]
        known = (one for one in self._control.fingerprints if not self._article(one.article)[0])
        index = FingerprintIndex([*known, *(found for article in hidden for found, _ in fingerprint(article))])
        unvetoed = (seed for seed in seeds if not self._rules.forbids_text(seed))
        return [seed for seed in unvetoed if not any(map(index.matches, pieces_of(seed)))]

    def _article(self, article_id: str) -> tuple[bool, set[str]]:
        """Return whether the article may be shown, and the events that it matches."""
        if article_id not in self._allowed_articles:
            article = self._store.article(article_id)
            events = self._events(article) if article else set()
            policies = self._policies(events)
            allowed = all(one.allows_article(article_id) and not self._hides(one.event, article) for one in policies)
            self._allowed_articles[article_id] = allowed, events
        return self._allowed_articles[article_id]

    def _allows_comment(self, comment: Comment) -> bool:
        allowed, events = self._article(comment.article_id) if comment.article_id else (True, set())
        alone = replace(comment, article_id=None) if self._rules.knows_copies else comment  # spares an analysis
        home = self._store.dated_by(comment)
        policies = self._policies(events | self._events(comment))
        return allowed and all(one.allows_comment(alone) and not self._hides(one.event, home) for one in policies)

    def _events(self, item: Item) -> set[str]:
        blog = self._store.article(item.part_of) if isinstance(item, Article) else None
        own = (one for one in (item, blog) if one)
        return {
            event for one in own for event in self._matcher.match(one) | self._events_of.get((one.type, one.id), set())
        }

    def _policies(self, event_ids: set[str]) -> list[Policy]:
        """Return a policy for each event. An item of no event has no zone, so it waits for its time in every zone."""
        if (key := frozenset(event_ids)) not in self._known_policies:
            events = [replace(self._control.event(one), comments="auto") for one in event_ids]
            zones = () if events else {"UTC", *(one.timezone for one in self._control.events())}
            events += [Event(id=_NO_EVENT, timezone=zone) for zone in zones]
            policies = [Policy(one, self._store, analyse_in_utc, self._now, self._rules) for one in events]
            self._known_policies[key] = policies
        return self._known_policies[key]

    def _hides(self, event: Event, item: Item | None) -> bool:
        vetoes = [one for one in self._on_days if one.event in (None, event.id)]
        return bool(item and vetoes and Rules(vetoes).hides_day(item.day(event.zone)))
