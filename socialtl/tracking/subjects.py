"""Each accepted article continues a subject or opens one."""

from collections.abc import Sequence
from datetime import date, timedelta
from hashlib import blake2b
from typing import NamedTuple

from socialtl.records.entries import Subject
from socialtl.text.analysis import AnalysedArticle
from socialtl.text.terms import Idf
from socialtl.tracking.labels import Spellings
from socialtl.tracking.memory import TrackerState
from socialtl.tracking.paragraphs import ParagraphClassifiers
from socialtl.tracking.shifts import PENDING, Shift, find_break, find_burst
from socialtl.tracking.sketch import Sketch, Space

OPEN_SUBJECTS = 4
BLOCK = 24  # a day's articles are compared so many at a time, which bounds the cost of each
REST = timedelta(3)  # from one subject's opening to the next burst
_LABEL_SENTENCES = 60

Opened = tuple[tuple[date, Subject], ...]


class Placed(NamedTuple):
    subject: Subject
    shift: bool
    key_paragraphs: tuple[int, ...]


def place_articles(
    state: TrackerState, day: date, articles: Sequence[AnalysedArticle], sketches: Sequence[Sketch], idf: Idf
) -> tuple[list[Placed], Opened]:
    """The place of each of a day's accepted articles, and the subjects that are open afterwards."""
    placed: list[Placed] = []
    opened = state.subjects
    known = [member.sketch for member in state.members]
    known_subjects = [member.subject for member in state.members]
    for start in range(0, len(articles), BLOCK):
        block = articles[start : start + BLOCK]
        first, end = len(known), len(known) + len(block)
        space = Space([*known, *sketches[start : start + BLOCK], *(other.sketch for other in state.others)])
        rows = space.rows[:end]
        gram = rows @ rows.T
        shift = find_break(rows, gram, first) if opened else Shift(first, rows[first] * rows.sum(axis=0))
        if not shift and day - opened[-1][0] >= REST and known_subjects[: -PENDING - 1].count(opened[-1][1]):
            shift = find_burst(rows, gram, first)
        subjects = list(known_subjects)
        for row, article in enumerate(block, first):
            if shift and row == shift.row:
                opened = (*opened, (day, _subject_of(article, space, shift)))[-OPEN_SUBJECTS:]
                subjects.append(opened[-1][1])
            else:
                subjects.append(_continued(gram[row, :row].tolist(), subjects, opened))
        classifiers = ParagraphClassifiers(space, gram, subjects, idf)
        placed += [
            Placed(
                subjects[row] or opened[-1][1],
                bool(shift and row == shift.row),
                classifiers.key_paragraphs(article, row),
            )
            for row, article in enumerate(block, first)
        ]
        if shift:  # the rest of the day must know the new subject
            known, known_subjects = (
                [*known[-BLOCK:], *sketches[start : start + BLOCK]],
                [*known_subjects[-BLOCK:], *subjects[first:]],
            )
    return placed, opened


def _continued(cosines: list[float], subjects: Sequence[Subject | None], opened: Opened) -> Subject:
    """The open subject of the nearest article. The newest subject wins a near tie, since stories move on."""
    nearest: dict[Subject | None, float] = {}
    for cosine, subject in zip(cosines, subjects, strict=True):
        nearest[subject] = max(cosine, nearest.get(subject, 0.0))
    newest_first = [subject for _, subject in reversed(opened)]
    return max(newest_first, key=lambda subject: nearest.get(subject, 0.0) * 0.8 ** newest_first.index(subject))


def _subject_of(opener: AnalysedArticle, space: Space, shift: Shift) -> Subject:
    """The label takes its words from the opener alone, so that a takedown of it reaches them."""
    sentences = opener.sentences[:_LABEL_SENTENCES]
    texts = [one.text for one in sentences if one.standalone] or [one.text for one in sentences]
    weights = {term: weight for term, weight in zip(space.vocabulary, shift.weights.tolist(), strict=False) if weight}
    label = Spellings(texts).label(weights) or Spellings(texts).label(dict.fromkeys(opener.terms, 1.0))
    return Subject(id=blake2b(opener.article.id.encode(), digest_size=6).hexdigest(), label=label)
