"""What the records allow to be shown, worked out from the manual's rules and with none of the engine's code.

Records are plain dicts. Every text holds invented marker words, so to find a text is to search bytes for them.
An article has a sentence on each line. Times are ISO 8601 in UTC, which sort as strings.
"""

import re
from collections import defaultdict
from itertools import product

_MARKER = re.compile("zuv(?:[bdgkmnprt][aou]){3}")
_HIDING = {"withheld", "pending", "rejected"}
_SHOWING = {"usable", "approved"}
_FINAL = {"canceled", "deleted"}
_TARGETS = ("sentence", "comment", "article", "author", "phrase", "day", "event")
_CREDITS = ("title", "source", "url", "correction")
_BARE_EMBARGO = {"type", "id", "embargoed"}
_MOST_PINS = 4  # more might not fit a day's limits


def marker_words():
    syllables = map("".join, product("bdgkmnprt", "aou"))
    return ("zuv" + "".join(three) for three in product(syllables, repeat=3))


def markers_in(*texts):
    return set(_MARKER.findall(" ".join(texts).lower()))


def target_of(decision):
    return next((kind, decision[kind]) for kind in _TARGETS if kind in decision)


def _day_of(article):
    """An embargoed article belongs to the day of its release."""
    return max(article["published"], article.get("embargoed", ""))[:10]


def _substance(copy):
    return {name: value for name, value in copy.items() if name not in ("upvotes", "events", "article_id")}


class Oracle:
    def __init__(self):
        self.now = ""
        self.sent = defaultdict(list)  # by type and id, in order of arrival
        self.decisions = []
        self.sentence_ids = {}  # the text of each id that a decision names

    def add(self, record):
        (self.decisions if record["type"] == "decision" else self.sent[record["type"], record["id"]]).append(record)

    def copies(self, kind, name):
        return [one for one in self.sent.get((kind, name), ()) if "text" in one or kind == "event"]

    def newest(self, kind, name):
        return max(reversed(self.copies(kind, name)), key=lambda one: one.get("updated", ""), default=None)

    def current(self, kind):
        return [copy for own, name in self.sent if own == kind and (copy := self.newest(kind, name))]

    def every_copy(self, kind):
        return [copy for one in self.current(kind) for copy in self.copies(kind, one["id"])]

    def in_force(self, event, *actions):
        """The targets of these actions. A clear in one event ends only what was decided in that event."""
        return {
            (kind, self.sentence_ids.get(value, value))
            for place, decision in enumerate(self.decisions)
            if decision["action"] in actions and decision.get("event", event) == event
            if not any(_ends(later, decision) for later in self.decisions[place + 1 :])
            for kind, value in [target_of(decision)]
        }

    def is_removed(self, kind, name, *, perhaps=False):
        """A redelivery lifts nothing. Whether one that hides counts as a new removal is left open: `perhaps`."""
        sent = self.sent.get((kind, name), [])
        claims = [
            one
            for place, one in enumerate(sent)
            if "text" not in one
            or _substance(one) not in map(_substance, sent[:place])
            or (perhaps and one.get("status") in _HIDING)
        ]
        newest = self.newest(kind, name) or {}
        return (perhaps and newest.get("status") in _HIDING) or any(
            one.get("status") in _FINAL or (one.get("status") in _HIDING and not _is_lifted(place, claims))
            for place, one in enumerate(claims)
        )

    def is_due(self, kind, name):
        newest = self.newest(kind, name) or {}
        embargoes = [one["embargoed"] for one in self.sent.get((kind, name), ()) if one.keys() == _BARE_EMBARGO]
        return max(newest.get("published", ""), newest.get("embargoed", ""), *embargoes[-1:]) <= self.now


def _ends(later, decision):
    return (
        later["action"] == "clear"
        and decision["action"] != "erase"
        and target_of(later) == target_of(decision)
        and later.get("event") in (None, decision.get("event"))
        and later.get("ends") in (None, decision["action"])
    )


def _is_lifted(place, claims):
    if since := claims[place].get("updated"):
        return any(one.get("updated", "") > since and one.get("status") not in _HIDING for one in claims)
    return any(
        claims[at].get("status") in _SHOWING and not _is_stale(at, claims) for at in range(place + 1, len(claims))
    )


def _is_stale(place, claims):
    """A copy that came after a newer one, which is the item's present version or said `usable` itself."""
    times = {at: one.get("updated", "") for at, one in enumerate(claims) if "text" in one}
    newer = [at for at in times if at < place and times[at] > times[place]] if place in times else []
    return any(times[at] == max(times.values()) or claims[at].get("status") in _SHOWING for at in newer)


class Verdict:
    """What may be shown in one event now, and some of what must be."""

    def __init__(self, oracle, event):
        self._oracle, self._event = oracle, event
        self._definition = oracle.newest("event", event) or {}
        self._bans = oracle.in_force(event, "veto", "erase")
        self._pins = oracle.in_force(event, "pin")
        self._versions = [  # of the banned articles
            set(copy["text"].splitlines())
            for kind, name in self._bans
            if kind == "article"
            for copy in oracle.copies("article", name)
        ]

    def hides(self, day):
        return bool(self._bans & {("day", day), ("event", self._event)})

    def allowed(self, *, to_readers):
        """The markers that may appear. The desk also sees the comments that an editor could still pick."""
        oracle = self._oracle
        articles = [one for one in oracle.current("article") if self._allows_article(one["id"])]
        texts = [line for one in articles for line in one["text"].splitlines() if self._allows_sentence(line)]
        credits = [self._definition.get("title", ""), *(one.get(name, "") for one in articles for name in _CREDITS)]
        comments = [one for one in oracle.current("comment") if self._allows_comment(one, to_readers)]
        texts += [*filter(self._allows_words, credits), *(f"{one['text']} {one['author']}" for one in comments)]
        return markers_in(*texts)

    def _allows_words(self, text):
        return not any(("phrase", marker) in self._bans for marker in markers_in(text))

    def _allows_sentence(self, text):
        copied = any(text in version for version in self._versions)
        return ("sentence", text) not in self._bans and self._allows_words(text) and not copied

    def _allows_article(self, name):
        oracle, newest = self._oracle, self._oracle.newest("article", name)
        if newest and any(version >= set(newest["text"].splitlines()) for version in self._versions):
            return False
        is_down = ("article", name) in self._bans or oracle.is_removed("article", name)
        return not is_down and oracle.is_due("article", name)

    def _allows_comment(self, comment, to_readers):
        oracle, mode = self._oracle, self._definition.get("comments")
        handles = {("comment", comment["id"]), ("author", comment["author"])}
        is_picked = comment.get("editors_pick") or handles & self._pins
        return (
            not (mode == "off" or (mode == "picked" and to_readers and not is_picked) or handles & self._bans)
            and self._allows_words(f"{comment['text']} {comment['author']}")
            and not oracle.is_removed("comment", comment["id"])
            and oracle.is_due("comment", comment["id"])
            and ("article_id" not in comment or self._allows_article(comment["article_id"]))
        )

    def days_with_news(self):
        """Days that must have a summary, since one of their sentences is allowed and repeats no other day's."""
        return {day for day, _ in self._sure_sentences()}

    def pinned_texts(self):
        """Texts that must be shown. They prove that a ban has ended, whatever the optimiser prefers."""
        if len(self._pins) > _MOST_PINS:
            return set()
        oracle, sentences = self._oracle, {text for _, text in self._sure_sentences()}
        articles = {one["id"] for one in self._sure_articles()}
        return {text for text in sentences if ("sentence", text) in self._surely_pinned()} | {
            one["text"]
            for one in oracle.current("comment")
            if ("comment", one["id"]) in self._surely_pinned() and one.get("article_id") in articles
            if self._allows_comment(one, to_readers=True) and not oracle.is_removed("comment", one["id"], perhaps=True)
        }

    def _surely_pinned(self):
        """It is left open whether a clear in one event ends there a pin in all events."""
        cleared = {target_of(one) for one in self._oracle.decisions if one["action"] == "clear"}
        ids = self._oracle.sentence_ids
        doubtful = {(kind, ids.get(value, value)) for kind, value in cleared} & self._oracle.in_force(None, "pin")
        return self._pins - doubtful

    def _sure_articles(self):
        """Tagged, wholly free of banned articles' text, and on a day that can change."""
        oracle, frozen = self._oracle, self._oracle.in_force(self._event, "freeze")
        if self._definition.get("archived") or ("event", self._event) in frozen:
            return
        for one in oracle.current("article"):
            name, day = one["id"], _day_of(one)
            is_tagged = any(self._event in copy.get("events", ()) for copy in oracle.copies("article", name))
            is_up = self._allows_article(name) and not oracle.is_removed("article", name, perhaps=True)
            is_own = all(version.isdisjoint(one["text"].splitlines()) for version in self._versions)
            if is_tagged and is_up and is_own and not self.hides(day) and ("day", day) not in frozen:
                yield one

    def _sure_sentences(self):
        articles = self._oracle.every_copy("article")
        for one in self._sure_articles():
            for text in filter(self._allows_sentence, one["text"].splitlines()):
                if all(other["id"] == one["id"] for other in articles if text in other["text"]):
                    yield _day_of(one), text
