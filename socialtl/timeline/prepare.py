"""Everything about a day that needs no other day: the selection, the parses and the similarities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from socialtl.analysis import Sentence
from socialtl.editorial import Rules
from socialtl.lang import Claim, entities_of
from socialtl.model import Model
from socialtl.moderation import Gate
from socialtl.records import Kept, RunnerUp
from socialtl.settings import Settings
from socialtl.text.vectors import Floats
from socialtl.timeline.day import (
    CommentCandidate,
    CommentOptions,
    DayPool,
    PreparedDay,
    Role,
    Scores,
    SentenceCandidate,
    doubts_about,
    runner_up,
    show_comment,
    show_sentence,
)
from socialtl.timeline.headlines import Headlines
from socialtl.timeline.objective.coverage import Coverage
from socialtl.timeline.select.comments import QUOTES_VETOED, CommentSelection
from socialtl.timeline.select.ranking import leans_on
from socialtl.timeline.select.selection import Selection, Vetoes, apply_freeze, select_day
from socialtl.timeline.select.sentences import UNQUOTED, SentenceVerdict
from socialtl.timeline.variants.semantic_links import semantic_connectivity, word_similarity

_SET_ASIDE = 4  # sentences, and comments, kept for the editors' notes
_INTRODUCING = 60  # an article's first sentences, in which a name is sought in full


def prepare_day(
    pool: DayPool, settings: Settings, model: Model, hindsight: Scores | None = None, sentence_limit: int | None = None
) -> PreparedDay:
    """Select and measure a day's candidates. A recap brings its own scores, and may limit sentences, not words.

    The selection first ignores editors' decisions. Only if they touch it is there a second one, which adds to it.
    """
    plain = select_day(replace(pool, rules=Rules()), settings, model, hindsight, sentence_limit)
    vetoes, hidden = Vetoes(pool, settings), pool.rules.hides_day(pool.day)
    frozen = None if hidden else pool.rules.frozen(pool.day)
    kept, frozen_sentences, frozen_comments = (
        apply_freeze(vetoes.pool, frozen, plain.gate, settings) if frozen else (None, [], [])
    )
    is_edited = not (hidden or kept) and vetoes.touch(plain)
    edited = select_day(vetoes.pool, settings, model, hindsight, sentence_limit) if is_edited else None
    roles: dict[Sentence, tuple[SentenceVerdict, Role]] = {
        one.sentence: (one, "late" if one.late else "automatic") for one in plain.candidates
    }
    for verdict in [*(edited.candidates if edited else ()), *map(SentenceVerdict, frozen_sentences)]:
        known, role = roles.setdefault(verdict.sentence, (verdict, "reserve"))
        roles[verdict.sentence] = replace(known, pinned=verdict.pinned), role
    sentences = list(roles)
    vectors, pool_vectors = model.similarity.vectors(sentences, plain.ranking.sentences, plain.idf)
    meanings, openings = model.encoder(settings).encode(one.text for one in sentences), plain.judge.reader.openings
    by_words = Coverage.of_words(vectors, pool_vectors, model.objective.saturation)
    by_meaning = Coverage.of_meanings(openings.centred(meanings), openings.vectors_today, model.objective.saturation)

    centred = openings.beyond_story(meanings)

    def options(selection: CommentSelection) -> CommentOptions:
        return _comment_options(selection, sentences, meanings, centred, plain.gate, vetoes, settings, model)

    latest, headlines = options(plain.comments), Headlines(vetoes.pool, settings, model)
    is_signed = kept and kept.marks  # otherwise its comments may have been edited since
    unsigned = [] if is_signed else [one for one in frozen_comments if not pool.rules.pins_comment(one)]
    return PreparedDay(
        event=pool.event.id,
        day=pool.day,
        own_names=pool.event.own_names,
        subjects=headlines.kept_subjects(kept) if kept else headlines.subjects(),
        sentences=_sentence_candidates(list(roles.values()), vetoes, headlines, kept, settings, model),
        vectors=vectors,
        meanings=meanings,
        centred=centred,
        coverage=by_words.joined(by_meaning),
        at_close=latest if plain.comments_at_close is plain.comments else options(plain.comments_at_close),
        latest=latest,
        edited=options(edited.comments) if edited else None,
        set_aside=tuple(_set_aside(edited or plain, vetoes, settings)),
        sentence_limit=sentence_limit,
        is_recap=plain.ranking.has_hindsight,
        hidden=hidden,
        kept=kept,
        frozen_rows=tuple(map(sentences.index, frozen_sentences)),
        frozen_comments=tuple(map(show_comment, frozen_comments)),
        doubts=doubts_about(unsigned, plain.gate),
    )


def _sentence_candidates(
    verdicts: Sequence[tuple[SentenceVerdict, Role]],
    vetoes: Vetoes,
    headlines: Headlines,
    kept: Kept | None,
    settings: Settings,
    model: Model,
) -> tuple[SentenceCandidate, ...]:
    pool, parser = vetoes.pool, model.parser(settings)
    whole = {one.article.id: one.sentences for one in vetoes.unedited.articles}  # a veto must not move a thread
    articles = {one.article.id: one for one in pool.articles}

    def before(sentence: Sentence) -> str:
        if not sentence.index or sentence.article.id not in articles:
            return ""
        previous = articles[sentence.article.id].sentences[sentence.index - 1]
        return previous.text if previous.day == sentence.day and not pool.rules.forbids_sentence(previous) else ""

    def earlier_in_article(sentence: Sentence) -> Sequence[Sentence]:
        return whole[sentence.article.id][: min(sentence.index, _INTRODUCING)] if sentence.article.id in whole else ()

    candidates, support = [], supporters([verdict.sentence for verdict, _ in verdicts])
    for place, (verdict, role) in enumerate(verdicts):
        sentence, previous, earlier = verdict.sentence, before(verdict.sentence), earlier_in_article(verdict.sentence)
        is_parsed = not settings.shortlist or place < settings.shortlist or role != "automatic"
        candidates.append(
            SentenceCandidate(
                shown=show_sentence(sentence, pool.rules),
                claim=Claim.of(sentence.text, sentence.terms),
                importance=verdict.importance,
                value=verdict.value,
                merit=verdict.judgement.merit if verdict.judgement else 1.0,
                is_major=bool(verdict.judgement and verdict.judgement.is_major),
                doubt=verdict.doubt,
                role=role,
                pinned=verdict.pinned,
                forbidden=vetoes.forbid_sentence(sentence),
                headline=headlines.of(sentence, kept),
                index=sentence.index,
                supporters=support[place],
                before=previous,
                earlier_text=tuple(one.text for one in earlier),
                vetoed_text=frozenset(one.text for one in earlier if pool.rules.forbids_sentence(one)),
                entities=entities_of(sentence.text, previous, parser) if is_parsed else None,
                own_entities=entities_of(sentence.text, "", parser) if is_parsed else None,
            )
        )
    return tuple(candidates)


def _comment_options(
    selection: CommentSelection,
    sentences: Sequence[Sentence],
    meanings: Floats,
    centred: Floats,
    gate: Gate,
    vetoes: Vetoes,
    settings: Settings,
    model: Model,
) -> CommentOptions:
    verdicts, similarity = selection.candidates, model.similarity
    cosines = links = similarity.links(sentences, [one.comment for one in verdicts], selection.idf)
    texts = [one.comment.text for one in verdicts]
    theirs = [gate.read(text).vectors for text in texts]
    articles = np.array([one.article.id for one in sentences], object)
    on_article = articles[:, None] == np.array([one.comment.comment.article_id for one in verdicts], object)
    evident = similarity.are_evident(similarity.meant(centred, theirs), cosines, on_article)
    if settings.parses_comments:
        links = semantic_connectivity([one.text for one in sentences], texts, cosines > 0, settings, model)
    elif settings.variant == "opt-encoder":
        links = similarity.meant_links(similarity.meant(meanings, theirs), cosines, evident)
    authors: dict[str | int, int] = {}
    candidates = []
    for place, verdict in enumerate(verdicts):
        comment = verdict.comment.comment
        writer = place if verdict.pinned else comment.writer or place  # an editor may pin two by one author
        candidates.append(
            CommentCandidate(
                shown=show_comment(comment),
                importance=verdict.importance,
                pinned=verdict.pinned,
                forbidden=vetoes.forbid_comment(comment),
                author=authors.setdefault(writer, place),
                has_context=bool(comment.article_id or comment.editors_pick),
            )
        )
    overlap = similarity.same_points([one.comment for one in verdicts], [one[0] for one in theirs], selection.idf)
    return CommentOptions(tuple(candidates), links, overlap, evident)


def _set_aside(selection: Selection, vetoes: Vetoes, settings: Settings) -> Iterator[RunnerUp]:
    barred = (None, UNQUOTED, QUOTES_VETOED)  # such text may not be in the notes either
    sentences = [one for one in selection.sentences if one.obstacle not in barred][:_SET_ASIDE]
    for one in (one for one in sentences if not vetoes.forbid_sentence(one.sentence)):
        yield runner_up(show_sentence(one.sentence, vetoes.pool.rules), one.importance, str(one.obstacle))
    verdicts = (one for one in selection.comments.verdicts if one.obstacle not in barred)
    comments = [one for one in verdicts if not vetoes.forbid_comment(one.comment.comment)]
    held, others = ([one for one in comments if one.held == wanted] for wanted in (True, False))
    for other in (*held[: settings.featured], *others[:_SET_ASIDE]):
        reason = selection.gate.check(other.comment.comment).warning or str(other.obstacle)
        yield runner_up(show_comment(other.comment.comment), other.importance, reason, other.held)


def supporters(sentences: Sequence[Sentence]) -> list[frozenset[int] | None]:
    """Return, for each sentence that needs context, the others that would give it. None for one that needs none."""
    wanted = list(map(leans_on, sentences))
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
    """Load the parser, the encoder, and whatever else preparing a day needs under these settings."""
    model.parser(settings).load()
    model.encoder(settings).load()
    if settings.parses_comments:
        word_similarity(settings, model)
