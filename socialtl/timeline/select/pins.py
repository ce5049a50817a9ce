"""Finds the sentence that each of the editors' pins stands for on a day."""

from collections.abc import Mapping

from socialtl.analysis import Sentence
from socialtl.editorial import SAME_TERMS, SentenceFingerprint, follows, read_fingerprint
from socialtl.settings import Settings
from socialtl.timeline.day import DayPool
from socialtl.timeline.select.ranking import may_appear


def pinned_rows(pool: DayPool, ranked: Mapping[int, Sentence], word_limit: int | None, settings: Settings) -> list[int]:
    """Return, for each pin, the sentence that it names, or the best one in the article or with the phrase."""
    rules, pinned = pool.rules, set()
    for pin in (pin for pin in rules.pins if pin.sentence or pin.phrase or pin.article):
        rows = [row for row, one in ranked.items() if rules.matches_sentence(pin, one)]
        rows = [row for row in rows if may_appear(ranked[row], word_limit, settings)]
        if pin.sentence:
            fingerprint = read_fingerprint(pin.sentence)
            rows.sort(key=lambda row: _claim_to_pin(fingerprint, ranked[row]), reverse=True)
        elif pin.article and not _is_home_day(pool, pin.article):
            continue
        else:
            rows.sort(key=lambda row: not ranked[row].standalone)
        pinned.update(rows[:1])
    return [row for row in ranked if row in pinned]


def _is_home_day(pool: DayPool, article_id: str) -> bool:
    """Return whether a pinned article is shown today: on its own day, or else the latest one that it tells of."""
    own = [one for article in pool.articles if article.article.id == article_id for one in article.sentences]
    told = [(sentence.standalone, sentence.day) for sentence in own]
    return bool(told) and max(told)[1] == pool.day


def _claim_to_pin(fingerprint: SentenceFingerprint, sentence: Sentence) -> tuple[bool, float]:
    """Rate a sentence for a pin. A corrected figure beats the pinned text itself, which lives on in wire copies."""
    closeness = follows(fingerprint, sentence)
    return bool(sentence.article.correction) and closeness >= SAME_TERMS, closeness
