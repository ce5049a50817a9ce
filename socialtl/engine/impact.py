"""Finds what a decision matches, and what it takes off the timelines. No day is computed for it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from socialtl.analysis import analyse_in_utc
from socialtl.editorial import Rules, article_hash, read_fingerprint
from socialtl.engine.event.state import EventState
from socialtl.engine.policy.policy import Policy
from socialtl.engine.policy.redaction import screen, texts_of
from socialtl.engine.store import Decisions, ItemStore, Journal, erases, split_control, target_of, without_name
from socialtl.records import Article, Comment, Decision, Entry, Event, Item, Record, Version
from socialtl.records.items import BLANK
from socialtl.records.outputs import entry_key
from socialtl.text.phrases import folded, holds_phrase


@dataclass(frozen=True)
class Impact:
    items: list[Item]  # those that it names, or whose text it matches
    taken_down: list[tuple[str, str]]  # an entry's key, and a text that leaves it
    seeded: list[str]  # the events with a seed that repeats an erased article


def impact_of(decision: Decision, versions: Iterable[Version[Record]], entries: list[Entry], now: datetime) -> Impact:
    store = ItemStore.temporary()
    control = store.control
    for version in versions:
        record = version.record
        if isinstance(record, Item) and _matches(decision, record):
            store.put(Version(record, version.arrival))
            if isinstance(record, Article) and decision.article in record.names:
                control.add_fingerprints_of(record)
        elif not isinstance(record, Item) and record not in (decision, without_name(decision)):
            control.add(split_control([version])[0][0])
    items = [one for one, _ in store if control.what_remains(None, one) is one and one.text != BLANK]
    rules = Rules([decision], control.fingerprints)
    own = [entry for entry in entries if decision.event in (None, entry.event)]
    taken_down = []
    for entry in own:
        policy = Policy(Event(id=entry.event, timezone=control.event(entry.event).timezone), store, analyse_in_utc, now)
        taken_down += [(entry_key(entry.event, entry.day), text) for text in _lost(entry, policy, rules)]
    seeded = [one.id for one in control.events() if erases(decision) and any(map(rules.forbids_text, one.seeds))]
    return Impact(items, taken_down, seeded)


def _lost(entry: Entry, policy: Policy, rules: Rules) -> Iterator[str]:
    before, after = (set(texts_of(screen(entry, one, None))) for one in (policy, replace(policy, rules=rules)))
    return (text for text in dict.fromkeys(texts_of(entry)) if text in before - after)


def _matches(decision: Decision, item: Item) -> bool:
    if isinstance(item, Comment):
        return not decision.article and Rules.matches_comment(decision, item)
    if decision.phrase:
        return holds_phrase(folded(f"{item.title or ''} | {item.text or ''}"), decision.phrase)
    if not decision.sentence:
        return decision.article in item.names
    # Taking every article apart would be slow, so an id's article or a text's longest word is looked for first.
    if mark := read_fingerprint(decision.sentence).article:
        is_likely = mark == article_hash(item.id)
    else:
        longest = max(decision.sentence.split() or [""], key=len).strip(".,;:!?")
        is_likely = longest.casefold() in (item.text or item.title or "").casefold()
    analysed = analyse_in_utc(item) if is_likely else None
    return analysed is not None and any(Rules.matches_sentence(decision, one) for one in analysed.sentences)


def effect_of_clear(clear: Decision, control: Iterable[Version[Record]]) -> tuple[list[Decision], list[Decision]]:
    """Return the decisions on its target that a stored clear has ended, and those that still hold where it applies."""
    before, after = Decisions(Journal(kept=False)), Decisions(Journal(kept=False))
    target = target_of(without_name(clear))
    for record, arrival in control:
        if isinstance(record, Decision) and target_of(stored := without_name(record)) == target:
            for decisions in (after,) if record == clear else (before, after):
                decisions.add(Version(stored, arrival))
    scopes = [clear.event] if clear.event else sorted({one.event or "" for one, _ in after})
    was, now = ([one for scope in scopes for one in decisions.standing(scope or None)] for decisions in (before, after))
    return [one for one in dict.fromkeys(was) if one not in now], list(dict.fromkeys(now))


@dataclass(frozen=True)
class Audit:
    decision: Decision
    in_force: bool
    matches: int | None  # None for an erasure, which leaves nothing to count


def audit(decisions: Sequence[Decision], states: Sequence[EventState], control: Decisions) -> Iterator[Audit]:
    """Yield each decision's standing. One in an event that does not exist can be in force, and matches nothing."""
    standing = cache(lambda event: set(control.standing(event)))
    for decision in decisions:
        concerned = [state for state in states if decision.event in (None, state.event.id)]
        scopes: list[str | None] = [state.event.id for state in concerned] or [decision.event]
        in_force = any(without_name(decision) in standing(scope) for scope in scopes)
        matches = None if decision.action == "erase" else sum(_count_matches(decision, state) for state in concerned)
        yield Audit(decision, in_force, matches)


def _count_matches(decision: Decision, state: EventState) -> int:
    store = state.store
    kind, value = decision.target
    if kind in ("article", "comment"):
        is_held = store.get(kind, value) is not None or (kind == "article" and bool(store.posts(value)))
        return int(is_held and not store.is_down(kind, value))
    if decision.day:
        return int(state.pool(decision.day) is not None)
    if kind == "event":
        return len(state.articles())
    sentences = (sentence for article in state.articles() for sentence in article.sentences)
    comments = (one for one, _ in store.comments.scan() if not store.is_down("comment", one.id))
    in_sentences = sum(Rules.matches_sentence(decision, sentence) for sentence in sentences)
    return in_sentences + sum(Rules.matches_comment(decision, comment) for comment in comments)
