"""Turns a day's pool into its candidates. This is the costly half of the work, and it needs no earlier day."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from socialtl.analysis import Sentence
from socialtl.lang.en.claims import Claim
from socialtl.lang.en.standalone import REFERENCE
from socialtl.lang.en.terms import terms_of
from socialtl.lang.en.triples import entities_of
from socialtl.model import Model
from socialtl.records import RunnerUp
from socialtl.scoring.sentences.scorer import corrected
from socialtl.settings import Settings
from socialtl.text.vectors import Floats, tfidf_matrix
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
from socialtl.timeline.objective.connectivity import EVIDENT_LINK, LEAST_LINK, lexical_connectivity
from socialtl.timeline.objective.coverage import Coverage
from socialtl.timeline.paper.semantic_links import semantic_connectivity
from socialtl.timeline.select.comments import QUOTES_VETOED, CommentVerdict
from socialtl.timeline.select.ranking import allowed_subjects
from socialtl.timeline.select.sentences import UNQUOTED, SentenceVerdict
from socialtl.timeline.select.shortlist import shortlist_day

_SET_ASIDE = 4  # sentences, and comments, kept for the editors' notes


def prepare_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> PreparedDay:
    """A recap brings its own `ranking`, and may count sentences in place of words."""
    judged = shortlist_day(pool, settings, model, ranking, sentence_limit)
    pool = judged.pool
    sentences = [verdict for verdict in judged.sentences if not verdict.obstacle]
    comments = [verdict for verdict in judged.comments if not verdict.obstacle]
    sentences = _with_parses(sentences, comments, settings, model)
    own = [verdict.sentence.terms for verdict in sentences]
    vectors = tfidf_matrix([*own, *(sentence.terms for sentence in judged.ranking.sentences)], judged.idf)
    cosines = lexical_connectivity(own, [verdict.comment.terms for verdict in comments], judged.link_idf)
    return PreparedDay(
        event=pool.event.id,
        day=pool.day,
        keywords=pool.event.keywords,
        subjects=judged.kept.subjects if judged.kept else allowed_subjects(pool.subjects, pool, settings),
        sentences=_sentence_candidates(pool, sentences, settings),
        comments=_comment_candidates(comments),
        vectors=vectors[: len(own)],
        coverage=Coverage.measure(vectors[: len(own)], vectors[len(own) :], model.objective.saturation),
        connectivity=_connectivity(sentences, comments, cosines, settings),
        evident=_evident(sentences, comments, cosines),
        set_aside=_set_aside(pool, judged.sentences, judged.comments),
        sentence_limit=sentence_limit,
        kept=judged.kept,
    )


def _with_parses(
    sentences: list[SentenceVerdict], comments: Sequence[CommentVerdict], settings: Settings, model: Model
) -> list[SentenceVerdict]:
    """Comments are slow to parse, so their relations count only in the variants that parse them anyway."""
    shortlist = sentences[: settings.shortlist or None]
    read = comments[: settings.shortlist or None] if settings.variant in ("opt-wordnet", "opt-wordvec") else ()
    texts = [one.sentence.text for one in shortlist], [one.comment.comment.text for one in read]
    values = corrected(np.array([one.importance for one in shortlist]), *texts, settings, model).tolist()
    revised = (replace(one, importance=value) for one, value in zip(shortlist, values, strict=True))
    return [*revised, *sentences[len(shortlist) :]]


def _sentence_candidates(
    pool: DayPool, verdicts: Sequence[SentenceVerdict], settings: Settings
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
        shortlisted = not settings.shortlist or place < settings.shortlist
        candidates.append(
            SentenceCandidate(
                shown=show_sentence(sentence, pool.rules),
                claim=Claim.of(sentence.text, sentence.terms),
                importance=verdict.importance,
                pinned=verdict.pinned,
                index=sentence.index,
                supporters=support[place],
                before=previous,
                entities=entities_of(sentence.text, previous, settings) if shortlisted else None,
                own_entities=entities_of(sentence.text, "", settings) if shortlisted else None,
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
        has_context = bool(comment.article_id or comment.editors_pick)
        candidates.append(
            CommentCandidate(show_comment(comment), verdict.importance, verdict.pinned, author, has_context)
        )
    return tuple(candidates)


def _connectivity(
    sentences: Sequence[SentenceVerdict], comments: Sequence[CommentVerdict], cosines: Floats, settings: Settings
) -> Floats:
    if settings.variant in ("opt-wordnet", "opt-wordvec"):
        texts = [one.sentence.text for one in sentences], [one.comment.comment.text for one in comments]
        return semantic_connectivity(*texts, cosines > 0, settings)
    return cosines


def _evident(
    sentences: Sequence[SentenceVerdict], comments: Sequence[CommentVerdict], cosines: Floats
) -> NDArray[np.bool_]:
    """A few shared words show that a comment answers a sentence of its own article, but not one of another's."""
    articles = np.array([one.sentence.article.id for one in sentences], object)
    answered = np.array([one.comment.comment.article_id for one in comments], object)
    return cosines >= np.where(articles[:, None] == answered, LEAST_LINK, EVIDENT_LINK)


def _set_aside(
    pool: DayPool, sentences: Sequence[SentenceVerdict], comments: Sequence[CommentVerdict]
) -> tuple[RunnerUp, ...]:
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


def supporters(sentences: Sequence[Sentence]) -> list[frozenset[int] | None]:
    """For each sentence that leans, the others that would give it its context. None for one that does not lean."""
    wanted = [_referents(sentence) for sentence in sentences]
    places = {(one.article.id, one.index): row for row, one in enumerate(sentences)}
    introducing: defaultdict[str, set[int]] = defaultdict(set)
    for row, sentence in enumerate(sentences):
        for term in set(sentence.terms) - wanted[row]:
            introducing[term].add(row)

    def support(sentence: Sentence, referents: set[str]) -> frozenset[int]:
        neighbours = ((sentence.article.id, index) for index in (0, sentence.index - 1))
        naming = set.intersection(*(introducing[term] for term in referents))
        return frozenset(naming).union(places[place] for place in neighbours if place in places)

    return [support(one, referents) if referents else None for one, referents in zip(sentences, wanted, strict=True)]


def _referents(sentence: Sentence) -> set[str]:
    """An article's first sentence is written to be read alone, and a noun used twice is explained on the spot."""
    nouns = " ".join(REFERENCE.findall(sentence.text)) if sentence.index else ""
    return {term for term in terms_of(nouns) if sentence.terms.count(term) == 1}
