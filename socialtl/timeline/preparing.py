"""The half of a day's work that needs no earlier day."""

from collections.abc import Sequence

import numpy as np

from socialtl.records import RunnerUp
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.analysis import Sentence
from socialtl.text.duplicates import Claim
from socialtl.text.matrix import Floats, tfidf_matrix, vocabulary_of
from socialtl.timeline.candidates import UNQUOTED, Verdict, judge_sentences
from socialtl.timeline.connectivity import lexical_connectivity, semantic_connectivity
from socialtl.timeline.coverage import Coverage
from socialtl.timeline.featuring import QUOTES_VETOED, CommentVerdict, judge_comments
from socialtl.timeline.frozen import thaw
from socialtl.timeline.pool import DayPool, Ranking
from socialtl.timeline.prepared import CommentCandidate, PreparedDay, SentenceCandidate
from socialtl.timeline.ranking import rank_sentences, without_vetoed
from socialtl.timeline.showing import runner_up, show_comment, show_sentence
from socialtl.timeline.triples import entities_of

_SET_ASIDE = 4  # sentences, and comments, kept for the editors' notes


def prepare_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> PreparedDay:
    """A recap brings its own `ranking`, and may count sentences in place of words."""
    hidden, pool = pool.rules.hides_day(pool.day), without_vetoed(pool)
    kept, subjects = pool.rules.frozen(pool.day), pool.subjects
    if kept or hidden:
        ranking = Ranking((), np.empty(0))
    ranking = ranking or rank_sentences(pool, settings, model)[0]
    if kept:
        kept, on_sentences, on_comments = thaw(pool, kept, settings)
        subjects = tuple(subject for subject in kept.subjects if not pool.rules.forbids_text(subject.label))
    else:
        on_sentences = judge_sentences(pool, ranking, settings, sentence_limit)
        on_comments = judge_comments(pool, leading_terms(on_sentences, settings), settings, model)
    sentences = [verdict for verdict in on_sentences if not verdict.obstacle]
    comments = [verdict for verdict in on_comments if not verdict.obstacle]
    own, all_of_day = [one.sentence.terms for one in sentences], [sentence.terms for sentence in ranking.sentences]
    vectors = tfidf_matrix([*own, *all_of_day], model.idf, vocabulary_of([*own, *all_of_day]))
    return PreparedDay(
        event=pool.event.id,
        day=pool.day,
        keywords=pool.event.keywords,
        subjects=subjects,
        sentences=_sentence_candidates(pool, sentences, settings),
        comments=_comment_candidates(comments),
        vectors=vectors[: len(own)],
        coverage=Coverage.measure(vectors[: len(own)], vectors[len(own) :], model.objective.saturation),
        connectivity=_connectivity(sentences, comments, settings, model),
        set_aside=_set_aside(pool, on_sentences, on_comments),
        sentence_limit=sentence_limit,
        kept=kept,
    )


def leading_terms(verdicts: Sequence[Verdict], settings: Settings) -> list[tuple[str, ...]]:
    return [verdict.sentence.terms for verdict in verdicts if not verdict.obstacle][: settings.shortlist or None]


def _sentence_candidates(
    pool: DayPool, verdicts: Sequence[Verdict], settings: Settings
) -> tuple[SentenceCandidate, ...]:
    articles = {one.article.id: one for one in pool.articles}

    def before(sentence: Sentence) -> str:
        if not sentence.index or sentence.article.id not in articles:
            return ""
        previous = articles[sentence.article.id].sentences[sentence.index - 1]
        return "" if pool.rules.forbids_sentence(previous) else previous.text

    candidates = []
    for place, verdict in enumerate(verdicts):
        sentence, previous = verdict.sentence, before(verdict.sentence)
        shortlisted = not settings.shortlist or place < settings.shortlist
        candidates.append(
            SentenceCandidate(
                shown=show_sentence(sentence, pool.rules),
                claim=Claim.of(sentence.text, sentence.terms),
                importance=verdict.importance,
                pinned=verdict.pinned,
                before=previous,
                entities=entities_of(sentence.text, previous, settings) if shortlisted else None,
            )
        )
    return tuple(candidates)


def _comment_candidates(verdicts: Sequence[CommentVerdict]) -> tuple[CommentCandidate, ...]:
    authors: dict[str | int, int] = {}
    candidates = []
    for place, verdict in enumerate(verdicts):
        comment = verdict.comment.comment
        writer = place if verdict.pinned else comment.writer or place  # an editor may pin two by one author
        author = authors.setdefault(writer, place)
        candidates.append(CommentCandidate(show_comment(comment), verdict.importance, verdict.pinned, author))
    return tuple(candidates)


def _connectivity(
    sentences: Sequence[Verdict], comments: Sequence[CommentVerdict], settings: Settings, model: Model
) -> Floats:
    if settings.variant not in ("opt-wordnet", "opt-wordvec"):
        own, theirs = [one.sentence.terms for one in sentences], [one.comment.terms for one in comments]
        return lexical_connectivity(own, theirs, model.idf)
    parsed = [verdict.sentence.text for verdict in sentences[: settings.shortlist or None]]
    links = semantic_connectivity(parsed, [verdict.comment.comment.text for verdict in comments], settings)
    return np.pad(links, ((0, len(sentences) - len(parsed)), (0, 0)))


def _set_aside(pool: DayPool, sentences: Sequence[Verdict], comments: Sequence[CommentVerdict]) -> tuple[RunnerUp, ...]:
    barred = (None, UNQUOTED, QUOTES_VETOED)  # such text may not be in the notes either
    return (
        *(
            runner_up(show_sentence(verdict.sentence, pool.rules), verdict.importance, str(verdict.obstacle))
            for verdict in [verdict for verdict in sentences if verdict.obstacle not in barred][:_SET_ASIDE]
        ),
        *(
            runner_up(show_comment(verdict.comment.comment), verdict.importance, str(verdict.obstacle))
            for verdict in [verdict for verdict in comments if verdict.obstacle not in barred][:_SET_ASIDE]
        ),
    )
