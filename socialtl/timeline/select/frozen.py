"""A frozen day keeps what it showed. It follows corrections, loses what is removed, and is never refilled."""

from dataclasses import replace

from socialtl.editorial.rules import follows
from socialtl.editorial.sentence_ids import article_hash, read_fingerprint
from socialtl.editorial.sources import may_quote
from socialtl.moderation import refusal
from socialtl.records import Comment, Kept
from socialtl.settings import Settings
from socialtl.text.phrases import folded, holds_phrase
from socialtl.timeline.day import DayPool
from socialtl.timeline.select.comments import CommentVerdict
from socialtl.timeline.select.ranking import allowed_subjects, sentences_of_day
from socialtl.timeline.select.sentences import SentenceVerdict


def apply_freeze(
    pool: DayPool, kept: Kept, settings: Settings
) -> tuple[Kept, list[SentenceVerdict], list[CommentVerdict]]:
    """What is left of the freeze, and the sentences and comments that it now stands for, in the same order.

    A thread's label is emptied once no allowed text of the day holds it.
    """
    articles = {article_hash(one.article.id): one for one in pool.articles if may_quote(one.article, settings)}
    places: list[tuple[str, str]] = []
    sentences: list[SentenceVerdict] = []
    for name, thread in kept.sentences:
        fingerprint = read_fingerprint(name)
        own = articles[fingerprint.article].sentences if fingerprint.article in articles else ()
        found = max(own, key=lambda sentence: follows(fingerprint, sentence), default=None)
        if not found or not follows(fingerprint, found) or pool.rules.forbids_sentence(found):
            continue
        if all(found.text != verdict.sentence.text for verdict in sentences):
            places.append((name, thread))
            sentences.append(SentenceVerdict(found, 0.0))
    by_id = {one.comment.id: one for one in pool.comments}
    pairs = [(name, beside) for name, beside in kept.comments if name in by_id and _may_stay(pool, by_id[name].comment)]
    comments = [CommentVerdict(by_id[name], 0.0) for name, _ in pairs]
    texts = [*pool.rules.allowed(sentences_of_day(pool, settings)), *(verdict.sentence for verdict in sentences)]
    allowed = folded("\n".join(sentence.text for sentence in texts))
    left = Kept(
        sentences=tuple(places),
        comments=tuple(pairs),
        threads=tuple(one if holds_phrase(allowed, one.label) else replace(one, label="") for one in kept.threads),
        subjects=allowed_subjects(kept.subjects, pool, settings),
    )
    return left, sentences, comments


def _may_stay(pool: DayPool, comment: Comment) -> bool:
    """The gate still applies, since an author can edit a comment after the freeze."""
    rules = pool.rules
    if pool.event.comments == "off" or rules.forbids_text(comment.text):
        return False
    if any(rules.matches_comment(pin, comment) for pin in rules.pins):
        return True
    return (pool.event.comments == "auto" or bool(comment.editors_pick)) and not refusal(comment)
