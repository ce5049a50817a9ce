"""Turns a day's pool into its candidates. This is the costly half of the work, and it needs no earlier day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from socialtl.analysis import Sentence, is_on_its_day
from socialtl.lang import Claim, Parser, entities_of, referents
from socialtl.model import Model
from socialtl.records import RunnerUp
from socialtl.scoring import rescore_with_parses
from socialtl.settings import Settings
from socialtl.similarity import Similarity
from socialtl.text.vectors import Floats
from socialtl.timeline.day import (
    CommentCandidate,
    DayPool,
    PreparedDay,
    Ranking,
    SentenceCandidate,
    runner_up,
    show_comment,
    show_sentence,
)
from socialtl.timeline.objective.coverage import Coverage
from socialtl.timeline.select.comments import QUOTES_VETOED, CommentVerdict
from socialtl.timeline.select.ranking import allowed_subjects
from socialtl.timeline.select.selection import Selection, select_day
from socialtl.timeline.select.sentences import UNQUOTED, SentenceVerdict
from socialtl.timeline.variants.semantic_links import semantic_connectivity, word_similarity

_SET_ASIDE = 4  # sentences, and comments, kept for the editors' notes


def prepare_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> PreparedDay:
    """Select and measure a day's candidates. A recap brings its own `ranking`, and may limit sentences, not words."""
    selection = select_day(pool, settings, model, ranking, sentence_limit)
    pool = selection.pool
    sentences = [verdict for verdict in selection.sentences if not verdict.obstacle]
    comments = [verdict for verdict in selection.comments if not verdict.obstacle]
    sentences = _with_parses(sentences, comments, settings, model)
    own = [verdict.sentence for verdict in sentences]
    vectors, pool_vectors = model.similarity.vectors(own, selection.ranking.sentences, selection.idf)
    cosines = links = model.similarity.links(own, [verdict.comment for verdict in comments], selection.link_idf)
    if settings.parses_comments:
        texts = [sentence.text for sentence in own], [verdict.comment.text for verdict in comments]
        links = semantic_connectivity(*texts, cosines > 0, settings, model)
    return PreparedDay(
        event=pool.event.id,
        day=pool.day,
        keywords=pool.event.keywords,
        subjects=selection.kept.subjects if selection.kept else allowed_subjects(pool.subjects, pool, settings),
        sentences=_sentence_candidates(pool, sentences, settings.shortlist, model.parser(settings)),
        comments=_comment_candidates(comments),
        vectors=vectors,
        coverage=Coverage.measure(vectors, pool_vectors, model.objective.saturation),
        connectivity=links,
        evident=_evident(sentences, comments, cosines, model.similarity),
        set_aside=tuple(_set_aside(selection)),
        sentence_limit=sentence_limit,
        kept=selection.kept,
    )


def _with_parses(
    sentences: list[SentenceVerdict], comments: Sequence[CommentVerdict], settings: Settings, model: Model
) -> list[SentenceVerdict]:
    """Correct the shortlist's importances. Comments are slow to parse, so they count only in the variants that do."""
    shortlist = sentences[: settings.shortlist or None]
    read = comments[: settings.shortlist or None] if settings.parses_comments else ()
    texts = [one.sentence.text for one in shortlist], [one.comment.text for one in read]
    values = rescore_with_parses(np.array([one.importance for one in shortlist]), *texts, settings, model).tolist()
    revised = (replace(one, importance=value) for one, value in zip(shortlist, values, strict=True))
    return [*revised, *sentences[len(shortlist) :]]


def _sentence_candidates(
    pool: DayPool, verdicts: Sequence[SentenceVerdict], shortlist: int, parser: Parser
) -> tuple[SentenceCandidate, ...]:
    articles = {one.article.id: one for one in pool.articles}

    def before(sentence: Sentence) -> str:
        if not sentence.index or sentence.article.id not in articles:
            return ""
        previous = articles[sentence.article.id].sentences[sentence.index - 1]
        return previous.text if previous.day == sentence.day and not pool.rules.forbids_sentence(previous) else ""

    candidates, support = [], supporters([verdict.sentence for verdict in verdicts])
    for place, verdict in enumerate(verdicts):
        sentence, previous = verdict.sentence, before(verdict.sentence)
        shortlisted = not shortlist or place < shortlist
        candidates.append(
            SentenceCandidate(
                shown=show_sentence(sentence, pool.rules),
                claim=Claim.of(sentence.text, sentence.terms),
                importance=verdict.importance,
                pinned=verdict.pinned,
                index=sentence.index,
                supporters=support[place],
                before=previous,
                moved_by=None
                if verdict.pinned or (shortlisted and is_on_its_day(sentence.text, sentence.moved_by, parser))
                else sentence.moved_by,
                entities=entities_of(sentence.text, previous, parser) if shortlisted else None,
                own_entities=entities_of(sentence.text, "", parser) if shortlisted else None,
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
        shown, has_context = show_comment(comment), bool(comment.article_id or comment.editors_pick)
        candidates.append(CommentCandidate(shown, verdict.importance, verdict.pinned, author, has_context))
    return tuple(candidates)


def _evident(
    sentences: Sequence[SentenceVerdict], comments: Sequence[CommentVerdict], cosines: Floats, similarity: Similarity
) -> NDArray[np.bool_]:
    """Return the links that a reader would see. A few shared words are enough only within the comment's article."""
    articles = np.array([one.sentence.article.id for one in sentences], object)
    answered = np.array([one.comment.comment.article_id for one in comments], object)
    return cosines >= np.where(articles[:, None] == answered, similarity.least_link, similarity.evident_link)


def _set_aside(selection: Selection) -> Iterator[RunnerUp]:
    barred = (None, UNQUOTED, QUOTES_VETOED)  # such text may not be in the notes either
    for one in [one for one in selection.sentences if one.obstacle not in barred][:_SET_ASIDE]:
        yield runner_up(show_sentence(one.sentence, selection.pool.rules), one.importance, str(one.obstacle))
    for other in [one for one in selection.comments if one.obstacle not in barred][:_SET_ASIDE]:
        yield runner_up(show_comment(other.comment.comment), other.importance, str(other.obstacle))


def supporters(sentences: Sequence[Sentence]) -> list[frozenset[int] | None]:
    """Return, for each sentence that needs context, the others that would give it. None for one that needs none."""
    # An article's first sentence is written to be read alone.
    wanted = [referents(sentence.text, sentence.terms) if sentence.index else set() for sentence in sentences]
    places = {(one.article.id, one.index): row for row, one in enumerate(sentences)}
    introducing: defaultdict[str, set[int]] = defaultdict(set)
    for row, sentence in enumerate(sentences):
        for term in set(sentence.terms) - wanted[row]:
            introducing[term].add(row)

    def support(sentence: Sentence, nouns: set[str]) -> frozenset[int]:
        neighbours = ((sentence.article.id, index) for index in (0, sentence.index - 1))
        naming = set.intersection(*(introducing[term] for term in nouns))
        return frozenset(naming).union(places[place] for place in neighbours if place in places)

    return [support(one, nouns) if nouns else None for one, nouns in zip(sentences, wanted, strict=True)]


def load_pipelines(settings: Settings, model: Model) -> None:
    """Load the parser, and whatever else preparing a day needs under these settings."""
    model.parser(settings).load()
    if settings.parses_comments:
        word_similarity(settings, model)
