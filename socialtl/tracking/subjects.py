"""Assigns each accepted article to a subject. A new one opens at a sharp break, or at a burst of new words."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from socialtl.analysis import AnalysedArticle, title_of
from socialtl.records import Article, Subject
from socialtl.text.vectors import Floats, Idf
from socialtl.tracking.state import TrackerState
from socialtl.tracking.variants import ParagraphClassifiers
from socialtl.tracking.vectors import COPY_LIKENESS, ArticleVector, VectorSpace

OPEN_SUBJECTS = 4
BLOCK = 24  # a day's articles are compared so many at a time, which bounds the cost of each
REST = timedelta(4)  # from one subject's opening to the next burst
_OTHERS = 8

Opened = tuple[tuple[date, Subject], ...]

LEAST_HISTORY = 2
LEAST_COHESION = 0.1  # below it, as among headlines, an article that is like no other is nothing unusual
BREAK_RATIO = 0.25
PAIR_LIKENESS, PAIR_RATIO, PAIR_COHESION = 0.08, 0.4, 0.07
BURST_LIKENESS = 0.09
BURST_SHARE = 0.25
BURST_TERMS = 2
PENDING = 2
_WITNESSES, _RECENT = 3, 5


class AcceptedArticle(NamedTuple):
    article: AnalysedArticle
    vector: ArticleVector
    sure: bool  # a doubtful article is unlike the rest for that very reason, so it opens no subject


class SubjectAssignment(NamedTuple):
    subject: Subject
    shift: bool
    key_paragraphs: tuple[int, ...]


class SubjectAssigner:
    """Places one day's accepted articles. `opened` are the subjects that are open afterwards."""

    def __init__(self, state: TrackerState, day: date, idf: Idf, with_paragraphs: bool) -> None:
        self._day, self._idf, self._with_paragraphs = day, idf, with_paragraphs
        self._known = [(member.vector, member.subject) for member in state.members]
        self._others = [other.vector for other in state.others[-_OTHERS:]]
        self.opened = state.subjects

    def place(self, articles: Sequence[AcceptedArticle]) -> Iterator[SubjectAssignment]:
        for start in range(0, len(articles), BLOCK):
            yield from self._place_block(articles[start : start + BLOCK])

    def _place_block(self, block: Sequence[AcceptedArticle]) -> Iterator[SubjectAssignment]:
        first, vectors = len(self._known), [vector for vector, _ in self._known] + [one.vector for one in block]
        space = VectorSpace(vectors + self._others)
        rows = space.topic[: len(vectors)]
        gram = rows @ rows.T
        shifts = {row for row in self._shifts(rows, gram, first) if block[row - first].sure}
        if not self.opened:
            shifts.add(first)
        subjects, chosen = [subject for _, subject in self._known], []
        for row, (article, *_) in enumerate(block, first):
            if row in shifts:
                subject = _subject_of(article.article)
                self.opened = (*self.opened, (self._day, subject))[-OPEN_SUBJECTS:]
            else:
                subject = _continued(gram[row, :row].tolist(), subjects, self.opened)
            subjects.append(subject)
            chosen.append(subject)
        classifiers = ParagraphClassifiers(space, gram, subjects, self._idf) if self._with_paragraphs else None
        for row, ((article, *_), subject) in enumerate(zip(block, chosen, strict=True), first):
            paragraphs = classifiers.key_paragraphs(article, row) if classifiers else ()
            yield SubjectAssignment(subject, row in shifts, paragraphs)
        if shifts:  # the rest of the day must know the new subject
            self._known = list(zip(vectors, subjects, strict=True))[-2 * BLOCK :]

    def _shifts(self, rows: Floats, gram: Floats, first: int) -> set[int]:
        shifts = {row for row in range(first, len(rows)) if rows[row].any() and is_break(gram, row, first)}
        if not self.opened:
            return shifts
        since, latest = self.opened[-1]
        holders = [row for row, (_, subject) in enumerate(self._known) if subject == latest]
        opener = min(holders, default=0)
        for row in range(first, len(rows)):
            if row > opener + PENDING and row not in shifts and confirms_break(gram, row):
                shifts.add(max(row - 1, first))
            opener = max((shift for shift in shifts if shift <= row), default=opener)
        settled = self._day - since >= REST and min(holders, default=0) < first - PENDING - 1
        burst = find_burst(rows, gram, first) if settled and not shifts else None
        return shifts if burst is None else {burst}


def _continued(cosines: list[float], subjects: Sequence[Subject | None], opened: Opened) -> Subject:
    """Return the open subject of the nearest article. The newest subject wins a near tie, since stories move on."""
    nearest: dict[Subject | None, float] = {}
    for cosine, subject in zip(cosines, subjects, strict=True):
        nearest[subject] = max(cosine, nearest.get(subject, 0.0))
    newest_first = [subject for _, subject in reversed(opened)]
    return max(newest_first, key=lambda subject: nearest.get(subject, 0.0) * 0.8 ** newest_first.index(subject))


def _subject_of(opener: Article) -> Subject:
    """Make a subject under its opener's title. `Headlines` decides whether readers see it."""
    return Subject(id=subject_id(opener.id), label=title_of(opener), article_id=opener.id)


def subject_id(opener_id: str) -> str:
    return blake2b(opener_id.encode(), digest_size=6).hexdigest()


def is_break(gram: Floats, row: int, first: int) -> bool:
    """Return whether the row is far less like the earlier rows than they are like each other, and is no stray."""
    if row < LEAST_HISTORY:
        return False
    nearest = gram[row, :row].max()
    if nearest >= BREAK_RATIO * COPY_LIKENESS:
        return False
    later = gram[row + 1 : row + 1 + _WITNESSES]
    if len(later) > 1 and not _are_followers(later, row):
        return False
    usual = np.sort(np.minimum((gram[:row, :row] - np.eye(row)).max(axis=1), COPY_LIKENESS))
    middle, low = usual[row // 2], usual[row // 8]
    if len(later) < 2 and row - first > _WITNESSES:  # a busy day has strays, and nothing after this one to tell
        nearest *= 2.5
    return bool(low >= LEAST_COHESION and nearest < min(BREAK_RATIO * middle, 2 * BREAK_RATIO * low))


def confirms_break(gram: Floats, row: int) -> bool:
    """Return whether the row and the one before it are alike, and on average unlike the few rows before them."""
    before = row - 1
    if before <= LEAST_HISTORY or not PAIR_LIKENESS <= gram[row, before] < COPY_LIKENESS:
        return False
    recent = slice(max(before - _RECENT, 0), before)
    within = gram[recent, recent]
    cohesion = (within.sum() - within.trace()) / (within.size - len(within))
    pair = gram[before : row + 1]
    return bool(
        cohesion >= PAIR_COHESION
        and pair[:, recent].mean(axis=1).max() < PAIR_RATIO * min(cohesion, gram[row, before])
        and pair[:, :before].max(axis=1).mean() < gram[row, before]
        and _are_followers(gram[row + 1 : row + 1 + _WITNESSES], before)
    )


def _are_followers(later: Floats, turn: int) -> bool:
    """Return whether at least half of the later rows are nearer to the turn than to anything before it."""
    return bool(2 * np.count_nonzero(later[:, turn] > later[:, :turn].max(axis=1)) >= len(later))


def find_burst(rows: Floats, gram: Floats, first: int) -> int | None:
    """Return the row from `first` on whose new terms recur most in the rows around it, if they recur enough.

    The last rows before `first` count as around it, so a story with one article a day can have a burst too.
    """
    history = first - PENDING
    if history <= LEAST_HISTORY:
        return None
    counts = np.count_nonzero(rows[:history], axis=0)
    columns = np.flatnonzero((counts <= history // 8) & (np.count_nonzero(rows[history:], axis=0) > PENDING))
    fresh = rows[history:, columns]
    held = np.sign(fresh)
    alike = (gram[first:, history:] < COPY_LIKENESS) & (held[PENDING:] @ held.T >= BURST_TERMS)
    companions = (alike & (fresh[PENDING:] @ fresh.T >= BURST_LIKENESS)).sum(axis=1)
    enough = companions >= max(PENDING, BURST_SHARE * len(fresh), 0.75 * companions.max())
    return first + int(enough.argmax()) if enough.any() else None
