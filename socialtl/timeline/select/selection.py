"""Runs the selection for one day, or applies its freeze, giving a verdict on each item that comes near its entry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import log

from socialtl.analysis import Sentence
from socialtl.editorial import article_hash, find_sentence, read_fingerprint
from socialtl.model import Model
from socialtl.moderation import Gate
from socialtl.records import Comment, Kept
from socialtl.records.control import comment_mark
from socialtl.scoring import NewsJudge
from socialtl.settings import Settings
from socialtl.text.phrases import Terms, folded, holds_phrase
from socialtl.text.vectors import Idf, sample
from socialtl.timeline.day import DayPool, Ranking, Scores
from socialtl.timeline.select.comments import CommentSelection, select_comments
from socialtl.timeline.select.ranking import may_quote, rank_sentences, rejudge, sentences_of_day, without_vetoed
from socialtl.timeline.select.sentences import SentenceVerdict, places_in, select_sentences

_SMOOTHING = 20  # texts; a small pool says little about which words are everywhere
_SCALE = 1.5
_SAMPLED_COMMENTS = 300


@dataclass(frozen=True)
class Selection:
    judge: NewsJudge
    gate: Gate
    ranking: Ranking
    idf: Idf  # for comparing sentences
    sentences: list[SentenceVerdict]
    comments_at_close: CommentSelection
    comments: CommentSelection

    @property
    def candidates(self) -> list[SentenceVerdict]:
        return [verdict for verdict in self.sentences if not verdict.obstacle]


class DayIdf(Idf):
    """A general IDF, lowered for the words that the whole story uses: sharing "flood" links no two texts on one."""

    def __init__(self, documents: Sequence[Terms], general: Idf) -> None:
        counts = Counter(chain.from_iterable(map(set, documents)))
        total = len(documents) + _SMOOTHING
        ceilings = ((term, _SCALE * max(log(total / (count - 1)), 1)) for term, count in counts.items() if count > 1)
        super().__init__({term: min(general[term], ceiling) for term, ceiling in ceilings})
        self._general = general

    def __missing__(self, term: str) -> float:
        return self._general[term]


def select_day(
    pool: DayPool, settings: Settings, model: Model, hindsight: Scores | None = None, sentence_limit: int | None = None
) -> Selection:
    """Select from what the day had at its close, or for a recap from the sentences that `hindsight` has scored."""
    if hindsight is None:
        judge, ranking = rank_sentences(pool, settings, model, places_in(settings))
    else:
        judge, ranking = rejudge(pool, hindsight, settings, model, (sentence_limit or settings.words // 25) + 1)
    idf = DayIdf([sentence.terms for sentence in ranking.sentences], model.idf)
    sentences = select_sentences(pool, ranking, judge, settings, model, sentence_limit)
    candidates = [verdict for verdict in sentences if not verdict.obstacle]
    leading = [one.sentence for one in candidates if not one.late][: settings.shortlist or None]
    late = [one.sentence for one in candidates if one.late]
    gate = Gate(settings, model)

    def comments(among: DayPool, sought_for: list[Sentence]) -> CommentSelection:
        link_idf = DayIdf([comment.terms for comment in sample(among.comments, _SAMPLED_COMMENTS)], idf)
        verdicts = select_comments(among, sought_for, link_idf, gate, settings, model)
        return CommentSelection(verdicts, sought_for, link_idf)

    latest = comments(pool, [*leading, *late])
    is_unchanged = ranking.has_hindsight or not (late or len(pool.at_close.comments) < len(pool.comments))
    at_close = latest if is_unchanged else comments(pool.at_close, leading)
    return Selection(judge, gate, ranking, idf, sentences, at_close, latest)


class Vetoes:
    """What editors' decisions take out of a day. `pool` is the day without it."""

    def __init__(self, pool: DayPool, settings: Settings) -> None:
        self._rules, self.pool = pool.rules, without_vetoed(pool) if pool.rules.decisions else pool
        self.unedited = pool
        self._sentences = sentences_of_day(pool, settings) if pool.rules.decisions else []
        self._banned = pool.rules.banned_wordings(self._sentences)
        self._lost = {one.article.id for one in pool.articles} - {one.article.id for one in self.pool.articles}

    def forbid_sentence(self, sentence: Sentence) -> bool:
        return sentence.terms in self._banned or sentence.article.id in self._lost

    def forbid_comment(self, comment: Comment) -> bool:
        rules = self._rules
        return comment.article_id in self._lost or rules.forbids_comment(comment) or rules.forbids_text(comment.text)

    def touch(self, selection: Selection) -> bool:
        """Return whether a candidate of a selection that ignored the decisions is vetoed, or a pin is on the day."""
        rules, sentences = self._rules, [*self._sentences, *selection.ranking.sentences]
        return (
            any(self.forbid_sentence(one.sentence) for one in selection.candidates)
            or any(self.forbid_comment(one.comment.comment) for one in selection.comments.candidates)
            or any(rules.matches_sentence(pin, one) for pin in rules.pins for one in sentences)
            or any(rules.pins_comment(one.comment) for one in (self.pool.comments if rules.pins else ()))
        )


def apply_freeze(
    pool: DayPool, kept: Kept, gate: Gate, settings: Settings
) -> tuple[Kept, list[Sentence], list[Comment]]:
    """Return what is left of the freeze, and the sentences and comments that it now stands for, in the same order.

    A thread's label is emptied once no allowed text of the day holds it.
    """
    articles = {article_hash(one.article.id): one for one in pool.articles if may_quote(one.article, settings)}
    places: list[tuple[str, str]] = []
    sentences: list[Sentence] = []
    for name, thread in kept.sentences:
        fingerprint = read_fingerprint(name)
        own = articles[fingerprint.article].sentences if fingerprint.article in articles else ()
        found = find_sentence(fingerprint, own)
        if not found or pool.rules.forbids_sentence(found):
            continue
        if all(found.text != other.text for other in sentences):
            places.append((name, thread))
            sentences.append(found)
    by_id = {one.comment.id: one for one in pool.comments}
    pairs = [pair for pair in kept.comments if pair[0] in by_id and _may_stay(pool, by_id[pair[0]].comment, kept, gate)]
    comments = [by_id[name].comment for name, _ in pairs]
    texts = [*pool.rules.allowed(sentences_of_day(pool, settings)), *sentences]
    allowed = folded("\n".join(sentence.text for sentence in texts))
    left = replace(
        kept,
        sentences=tuple(places),
        headline=kept.headline if places[:1] == list(kept.sentences[:1]) else None,  # it goes with its lead
        comments=tuple(pairs),
        threads=tuple(one if holds_phrase(allowed, one.label) else replace(one, label="") for one in kept.threads),
    )
    return left, sentences, comments


def _may_stay(pool: DayPool, comment: Comment, kept: Kept, gate: Gate) -> bool:
    """Return whether a frozen comment stays. The editor has read it, unless its author has changed it since."""
    rules = pool.rules
    if pool.event.comments == "off" or rules.forbids_text(comment.text):
        return False
    if rules.pins_comment(comment):
        return True
    if pool.event.comments == "picked" and not comment.editors_pick:
        return False
    mark = comment_mark(comment.text, comment.author)
    if kept.marks and mark in kept.marks:
        return True
    outcome = gate.check(comment).outcome
    return outcome == "passed" or (outcome == "held" and not kept.marks)  # a freeze from 0.1 cannot tell an edit
