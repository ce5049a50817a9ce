"""From a day's ranked sentences to its candidates: one for each piece of news, pinned ones first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from socialtl.analysis import Sentence, is_news
from socialtl.editorial import SAME_TERMS, SentenceFingerprint, follows, read_fingerprint
from socialtl.lang import Claim
from socialtl.records.times import instant_of
from socialtl.settings import Settings
from socialtl.similarity import Overlaps, Similarity
from socialtl.text.phrases import Terms
from socialtl.timeline.day import DayPool, Ranking
from socialtl.timeline.select.ranking import may_quote, precedence

RESERVE = 4  # candidates for each place on the shortlist, since earlier entries may have said the best ones
_MOST_CHARACTERS = 2_000  # text with no spaces would pass any limit on words
UNQUOTED = "from a source that is not to be quoted"


@dataclass(frozen=True, slots=True)
class SentenceVerdict:
    """A sentence's importance, with the `obstacle` that keeps it from being a candidate, if there is one."""

    sentence: Sentence
    importance: float
    pinned: bool = False
    obstacle: str | None = None
    rival: Sentence | None = None  # the one that tells the same news in its place


def select_sentences(
    pool: DayPool, ranking: Ranking, settings: Settings, similarity: Similarity, sentence_limit: int | None
) -> list[SentenceVerdict]:
    """Return a verdict on every sentence that was looked at before there were enough candidates, best first."""
    word_limit = None if sentence_limit else settings.words
    places = max(settings.shortlist, sentence_limit or settings.words // 10)
    wanted = RESERVE * places if settings.shortlist else len(ranking.sentences) + len(ranking.copies)
    verdicts = []
    for verdict in _SentenceSelector(pool, ranking, settings, similarity, word_limit).verdicts():
        wanted -= not (verdict.obstacle or verdict.pinned)
        if wanted < 0:
            break
        verdicts.append(verdict)
    return verdicts


@dataclass
class _SentenceSelector:
    pool: DayPool
    ranking: Ranking
    settings: Settings
    similarity: Similarity
    word_limit: int | None
    _claims: dict[int, Claim] = field(default_factory=dict)

    def __post_init__(self) -> None:
        ranking = self.ranking
        best: dict[Terms, float] = {}
        for sentence, importance in zip(ranking.sentences, ranking.importances.tolist(), strict=True):
            best[sentence.terms] = max(importance, best.get(sentence.terms, 0.0))
        self.sentences = [*ranking.sentences, *ranking.copies]
        self.importances = [*ranking.importances.tolist(), *(best.get(copy.terms, 0.0) for copy in ranking.copies)]
        self.order: list[int] = np.argsort(-np.array(self.importances), kind="stable").tolist()
        self.copied_earlier = {copy.terms for copy in ranking.copies} - best.keys()
        self.only_quotations = not any(one.standalone and self._may_appear(one) for one in self.sentences)

    def verdicts(self) -> Iterator[SentenceVerdict]:
        pinned = self._pinned()
        overlaps = Overlaps([sentence.terms for sentence in self.sentences])
        settled: set[int] = set()
        for row in [*pinned, *self.order]:
            if row in settled:
                continue
            settled.add(row)
            sentence, importance = self.sentences[row], self.importances[row]
            if row not in pinned and (obstacle := self._obstacle(sentence)):
                yield SentenceVerdict(sentence, importance, obstacle=obstacle)
                continue
            alike = [other for other in overlaps.around(row) if other not in settled and other not in pinned]
            group = [row, *(other for other in alike if self._competes(other, row))]
            settled.update(group)
            shown = row if row in pinned else self._representative(group)
            yield SentenceVerdict(self.sentences[shown], importance, pinned=row in pinned)
            for other in group:
                if other != shown:
                    yield self._lost_to(other, shown)

    def _may_appear(self, sentence: Sentence) -> bool:
        """Return whether the sentence fits and may be quoted, which not even a pin overrides."""
        fits = sentence.words <= (self.word_limit or sentence.words) and len(sentence.text) <= _MOST_CHARACTERS
        return fits and may_quote(sentence.article, self.settings)

    def _obstacle(self, sentence: Sentence) -> str | None:
        if not self._may_appear(sentence):
            return "longer than the word limit" if may_quote(sentence.article, self.settings) else UNQUOTED
        if not is_news(sentence.article):
            return f"from a piece marked {sentence.article.genre or 'as opinion or advertising'}"
        if not sentence.standalone and not (sentence.quoted and self.only_quotations and sentence.terms):
            return "part of a longer quotation" if sentence.quoted else "does not stand alone"
        return "a wire copy of an earlier day's article" if sentence.terms in self.copied_earlier else None

    def _competes(self, row: int, leader: int) -> bool:
        is_free = not self._obstacle(self.sentences[row])
        return is_free and self.similarity.say_the_same(self._claim(row), self._claim(leader))

    def _representative(self, group: list[int]) -> int:
        """Choose the latest state and figures, from the preferred source, as corrected, best worded, and earliest."""
        newest = max(group, key=self._time)
        if any(self._claim(row).reverses(self._claim(newest)) for row in group):
            current = [row for row in group if not self._claim(row).reverses(self._claim(newest))]
            group = [row for row in group if row in current or self._time(row) == self._time(newest)]
        counting = [row for row in group if self._claim(row).figures]
        if len({self._claim(row).figures for row in counting}) > 1:
            latest = self._claim(max(counting, key=self._recency)).figures
            group = [row for row in counting if self._claim(row).figures == latest]
        best_last = sorted(group, key=self.importances.__getitem__)
        wording = {self.sentences[row].text: self.importances[row] for row in best_last}

        def preference(row: int) -> tuple[object, ...]:
            sentence = self.sentences[row]
            priority, *earliness = precedence(sentence.article, self.settings, self.pool.event.zone)
            standing = priority, not sentence.article.correction, sentence.moved_by is not None  # a move may be refused
            return *standing, -wording[sentence.text], *earliness, sentence.index

        return min(group, key=preference)

    def _time(self, row: int) -> datetime:
        article = self.sentences[row].article
        return max(instant_of(time, self.pool.event.zone) for time in (article.published, article.updated) if time)

    def _recency(self, row: int) -> tuple[datetime, float]:
        """Return a key for the latest count. Where the times are the same, as with bare dates, that is the larger."""
        return self._time(row), self._claim(row).largest

    def _lost_to(self, row: int, shown: int) -> SentenceVerdict:
        own, other = self._claim(row).figures, self._claim(shown).figures
        what = "its figures are replaced by those of" if own and other and own != other else "repeats"
        obstacle = f"{what} article {self.sentences[shown].article.id}"
        return SentenceVerdict(self.sentences[row], self.importances[row], False, obstacle, self.sentences[shown])

    def _claim(self, row: int) -> Claim:
        if row not in self._claims:
            self._claims[row] = Claim.of(self.sentences[row].text, self.sentences[row].terms)
        return self._claims[row]

    def _pinned(self) -> list[int]:
        """Return, for each pin, the sentence that it names, or the best one in the article or with the phrase."""
        rules, pinned = self.pool.rules, set()
        for pin in (pin for pin in rules.pins if pin.sentence or pin.phrase or pin.article):
            rows = [row for row in self.order if rules.matches_sentence(pin, self.sentences[row])]
            rows = [row for row in rows if self._may_appear(self.sentences[row])]
            if pin.sentence:
                fingerprint = read_fingerprint(pin.sentence)
                rows.sort(key=lambda row: _claim_to_pin(fingerprint, self.sentences[row]), reverse=True)
            elif pin.article and not self._is_home_day(pin.article):
                continue
            else:
                rows.sort(key=lambda row: not self.sentences[row].standalone)
            pinned.update(rows[:1])
        return [row for row in self.order if row in pinned]

    def _is_home_day(self, article_id: str) -> bool:
        """Return whether a pinned article is shown today: on its own day, or else the latest one that it tells of."""
        own = [one for article in self.pool.articles if article.article.id == article_id for one in article.sentences]
        told = [(sentence.standalone, sentence.day) for sentence in own]
        return bool(told) and max(told)[1] == self.pool.day


def _claim_to_pin(fingerprint: SentenceFingerprint, sentence: Sentence) -> tuple[bool, float]:
    """Rate a sentence for a pin. A corrected figure beats the pinned text itself, which lives on in wire copies."""
    closeness = follows(fingerprint, sentence)
    return bool(sentence.article.correction) and closeness >= SAME_TERMS, closeness
