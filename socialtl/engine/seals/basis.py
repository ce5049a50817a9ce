"""The decisions and removals that shaped a sealed day, and which of them have changed since."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from socialtl.analysis import Sentence
from socialtl.editorial import Rules, article_hash, read_fingerprint
from socialtl.engine.policy.policy import Policy, basis_hash, contains, text_hash
from socialtl.engine.policy.redaction import Redactor
from socialtl.engine.store import DayIndex, target_of
from socialtl.records import Comment, Decision, Entry, Seal, ShownComment, ShownSentence

_MOST_MARKS = 5_000  # a seal must fit a Kafka message. Removed comments come last, and the rest of those are left out


class DayItems:
    """What an event holds for one day. Nothing is read from disk until it is asked for."""

    def __init__(self, day: date, day_index: DayIndex, policy: Policy) -> None:
        self.day, self.day_index, self.policy = day, day_index, policy
        self.article_ids = day_index.sources_of(day)

    @cached_property
    def comments(self) -> list[Comment]:
        return self.day_index.held_comments(self.day)

    def sentences(self) -> Iterator[Sentence]:
        articles = filter(None, map(self.day_index.analysed_by_id, self.article_ids))
        return (sentence for article in articles for sentence in article.sentences if sentence.day == self.day)

    def sentence(self, shown: ShownSentence) -> Sentence | None:
        article = self.day_index.analysed_by_id(shown.article_id)
        return next((one for one in article.sentences if one.text == shown.text), None) if article else None

    def may_concern(self, decision: Decision) -> bool:
        """Return whether a decision could bear on the day, judged by ids alone."""
        store = self.policy.store
        if decision.day:
            return decision.day == self.day
        if decision.comment:
            comment = store.comment(decision.comment)
            return comment is not None and self.day_index.home_of(comment) == self.day
        if decision.article:  # one that is not held can still have wire copies here
            covered = {decision.article, *store.posts(decision.article)}
            return not covered.isdisjoint(self.article_ids) or not store.article(decision.article)
        article = read_fingerprint(decision.sentence).article if decision.sentence else None
        return not article or article in self._article_marks

    @cached_property
    def _article_marks(self) -> set[bytes]:
        return set(map(article_hash, self.article_ids))

    def is_pinned(self, shown: ShownSentence | ShownComment, pins: list[Decision]) -> bool:
        if isinstance(shown, ShownComment):
            return self.policy.store.comment(shown.id) is not None and self.policy.is_pinned(shown.id, pins)
        sentence = self.sentence(shown) if any(pin.sentence or pin.phrase or pin.article for pin in pins) else None
        return sentence is not None and any(Rules.matches_sentence(pin, sentence) for pin in pins)


def basis_of(entry: Entry | None, items: DayItems) -> tuple[str, ...]:
    """Return the marks for the seal of a day that shows this entry now."""
    policy, store = items.policy, items.policy.store
    marks = [basis_hash("mode", policy.event.comments)]
    shown = entry.items if entry else ()
    for decision in filter(items.may_concern, policy.rules.decisions):
        # A pin that is not shown may not have had its turn yet.
        is_shown_pin = decision.action == "pin" and any(items.is_pinned(one, [decision]) for one in shown)
        if decision.action == "veto" or is_shown_pin:
            marks.append(_decision_hash(decision))
    for sentence in entry.sentences if entry else ():
        if (article := store.article(sentence.article_id)) and contains(article, sentence.text):
            marks.append(text_hash(article))
    if entry:  # a label whose source is not held now cannot be checked later
        redactor = Redactor(policy, items.day_index, marks)
        marks += sorted(basis_hash("label", one.label) for one in redactor.orphaned_labels(entry, entry))
    marks += [basis_hash("article", one) for one in items.article_ids if not policy.is_released("article", one)]
    marks += [basis_hash("comment", one.id) for one in items.comments if not policy.is_released("comment", one.id)]
    return tuple(dict.fromkeys(marks))[:_MOST_MARKS]


def _decision_hash(decision: Decision) -> str:
    return basis_hash("decision", decision.action, *target_of(decision))


class ChangesSinceSeal:
    """What could add to a sealed day, or end a pin on it: new pins, and vetoes and removals that have been lifted."""

    def __init__(self, seal: Seal, items: DayItems) -> None:
        self._items, self._policy = items, items.policy
        self._basis = frozenset(seal.basis or ())
        control, event = self._policy.store.control, self._policy.event
        in_force = set(self._policy.rules.decisions)
        self.pins = [one for one in self._policy.rules.pins if items.may_concern(one)]
        self.new_pins = [one for one in self.pins if _decision_hash(one) not in self._basis]
        past = {one for one, _ in control.decisions if one.event in (None, event.id)} - in_force
        ended = {_decision_hash(one): one for one in past}
        ended_marks = (ended.keys() & self._basis) - {_decision_hash(one) for one in in_force}
        self.ended_pins = [ended[one] for one in ended_marks if ended[one].action == "pin"]
        lifted = [ended[one] for one in ended_marks if ended[one].action == "veto"]
        self._lifted = Rules(lifted, control.fingerprints)
        self._day_is_back = self._lifted.hides_day(items.day)
        self._comments_reopened = seal.basis is not None and basis_hash("mode", event.comments) not in self._basis

    def bring_anything(self) -> bool:
        kinds = {one[0] for one in self._basis}
        pins = self.new_pins
        article_is_back = "a" in kinds and any(map(self._is_back, self._items.article_ids))
        if article_is_back or self._comments_reopened or self._day_is_back:
            return True
        comments = self._items.comments if "c" in kinds or pins or self._lifted.decisions else ()
        if any(self.frees_comment(one) or any(Rules.matches_comment(pin, one) for pin in pins) for one in comments):
            return True
        is_on_text = any(one.sentence or one.phrase or one.article for one in (*pins, *self._lifted.decisions))
        sentences = self._items.sentences() if is_on_text else ()
        return any(self.frees_sentence(one) or any(Rules.matches_sentence(p, one) for p in pins) for one in sentences)

    def frees_sentence(self, sentence: Sentence) -> bool:
        return self._day_is_back or self._is_back(sentence.article.id) or self._lifted.forbids_sentence(sentence)

    def frees_comment(self, comment: Comment) -> bool:
        is_back = self._is_back(comment.article_id or "") or self._is_back(comment.id, "comment")
        is_unvetoed = self._lifted.forbids_comment(comment) or self._lifted.forbids_text(comment.text)
        return self._comments_reopened or self._day_is_back or is_back or is_unvetoed

    def _is_back(self, item_id: str, kind: str = "article") -> bool:
        return basis_hash(kind, item_id) in self._basis and self._policy.is_released(kind, item_id)
