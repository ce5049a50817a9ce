"""From a day's ranked sentences to its candidates: one for each piece of news, pinned ones first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from socialtl.analysis import Sentence, is_news, is_on_its_day
from socialtl.editorial import SAME_TERMS, SentenceFingerprint, follows, read_fingerprint
from socialtl.lang import Claim
from socialtl.model import Model
from socialtl.records.times import instant_of
from socialtl.scoring import Judgement, NewsJudge
from socialtl.settings import Settings
from socialtl.similarity import Overlaps
from socialtl.text.phrases import Terms
from socialtl.text.vectors import dot_rows
from socialtl.timeline.day import DayPool, Ranking
from socialtl.timeline.select.ranking import may_quote, precedence

_RESERVE = 2  # candidates for each place, since earlier entries may have said the best ones
_LOOKED_AT = 6  # sentences for each place
_FLATTENING = 0.15  # importance grows as value ** this, so that lesser news can stand beside the main
_LEAST_FORM = 0.5  # of a sentence that stands in for a better one
_MOST_CHARACTERS = 2_000  # text with no spaces would pass any limit on words
_LAST_RESORT = Judgement(news=1, main=1, junk=0)  # on a day that has only a statement to quote
UNQUOTED = "from a source that is not to be quoted"


@dataclass(frozen=True, slots=True)
class SentenceVerdict:
    """A sentence's importance, with the `obstacle` that keeps it from being a candidate, if there is one."""

    sentence: Sentence
    value: float = 0.0
    importance: float = 0.0
    pinned: bool = False
    obstacle: str | None = None
    rival: Sentence | None = None  # the one that tells the same news in its place
    doubt: str | None = None  # why it may only lead
    judgement: Judgement | None = None
    late: bool = False


def select_sentences(
    pool: DayPool, ranking: Ranking, judge: NewsJudge, settings: Settings, model: Model, sentence_limit: int | None
) -> list[SentenceVerdict]:
    """Return a verdict on each sentence looked at before there were enough candidates: best first, late last."""
    selector = _SentenceSelector(pool, ranking, judge, settings, model, None if sentence_limit else settings.words)
    places = places_in(settings, sentence_limit) if settings.shortlist else len(selector.sentences)
    wanted, patience = _RESERVE * places, _LOOKED_AT * places
    verdicts = []
    for verdict in selector.verdicts():
        wanted -= not (verdict.obstacle or verdict.pinned)
        patience -= not (verdict.rival or verdict.pinned)
        if wanted < 0 or (patience < 0 and ranking.judgements is not None):
            break
        verdicts.append(verdict)
    return [*verdicts, *selector.late_verdicts()]


def places_in(settings: Settings, sentence_limit: int | None = None) -> int:
    """Return how many sentences are worth a close look."""
    return max(settings.shortlist, sentence_limit or settings.words // 12)


@dataclass
class _SentenceSelector:
    pool: DayPool
    ranking: Ranking
    judge: NewsJudge
    settings: Settings
    model: Model
    word_limit: int | None
    _claims: dict[int, Claim] = field(default_factory=dict)
    _settled: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        ranking = self.ranking
        best: dict[Terms, float] = {}
        for sentence, value in zip(ranking.sentences, ranking.values.tolist(), strict=True):
            best[sentence.terms] = max(value, best.get(sentence.terms, 0.0))
        self.sentences = [*ranking.sentences, *ranking.copies, *ranking.late]
        self.first_late = len(self.sentences) - len(ranking.late)
        self.values = [
            *ranking.values.tolist(),
            *(best.get(one.terms, 0.0) for one in ranking.copies),
            *ranking.late.values(),
        ]
        self.order: list[int] = np.argsort(-np.array(self.values), kind="stable").tolist()
        self.copied_earlier = {copy.terms for copy in ranking.copies} - best.keys()
        on_time = self.sentences[: self.first_late]
        self.only_quotations = all(one.quoted for one in on_time if one.standalone and self._may_appear(one))
        self.judged = [row for row, one in enumerate(on_time) if one in (ranking.judgements or ())]

    def verdicts(self) -> Iterator[SentenceVerdict]:
        pinned, settled = self._pinned(), self._settled
        overlaps = Overlaps([sentence.terms for sentence in self.sentences])
        for row in [*pinned, *(row for row in self.order if row < self.first_late)]:
            if row in settled:
                continue
            settled.add(row)
            if row not in pinned and (obstacle := self._obstacle(self.sentences[row]) or self._fault(row)):
                yield self._verdict(row, row, obstacle=obstacle)
                continue
            free = [one for one in overlaps.around(row) if one not in settled and one not in pinned]
            group = [
                row,
                *(one for one in free if self._competes(one, row) and (one < self.first_late or row in pinned)),
            ]
            if row not in pinned:
                group += [one for one in self._later_states(row) if one not in {*group, *settled}]
            settled.update(group)
            shown = row if row in pinned else self._stand_in(group)
            yield self._verdict(shown, row, pinned=row in pinned)
            for other in group:
                if other != shown:
                    yield self._lost_to(other, shown)

    def late_verdicts(self) -> Iterator[SentenceVerdict]:
        for row in range(self.first_late, len(self.sentences)):
            if row not in self._settled:
                verdict = self._verdict(row, row, obstacle=self._obstacle(self.sentences[row]) or self._fault(row))
                yield replace(verdict, late=True)

    def _verdict(self, row: int, leader: int, *, pinned: bool = False, obstacle: str | None = None) -> SentenceVerdict:
        """Return the verdict on a sentence that has the standing of its group's leader."""
        value, judgement = self.values[leader], self._judgement(leader)
        importance = judgement.merit * value**_FLATTENING if judgement else value
        doubt = judgement.fault if judgement and not self.judge.may_follow(self.sentences[leader], judgement) else None
        return SentenceVerdict(
            self.sentences[row],
            value,
            importance,
            pinned,
            obstacle,
            doubt=doubt,
            judgement=judgement,
        )

    def _judgement(self, row: int) -> Judgement | None:
        sentence = self.sentences[row]
        if self.ranking.judgements is None:
            return None
        return _LAST_RESORT if sentence.quoted and self.only_quotations else self.ranking.judgements.get(sentence)

    def _fault(self, row: int) -> str | None:
        judgement = self._judgement(row)
        if not judgement and self.ranking.judgements is not None:
            return "not among the day's best"
        if judgement and judgement.merit < self.model.objective.least_lead:
            return judgement.fault
        return None if self._is_on_its_day(row) else "it names this day, but may not tell what happened on it"

    def _is_on_its_day(self, row: int) -> bool:
        sentence = self.sentences[row]
        return is_on_its_day(sentence.text, sentence.moved_by, self.model.parser(self.settings))

    def _later_states(self, row: int) -> list[int]:
        """Return the sound later sentences that, in other words, reverse this one or count its subject again."""
        claim, time = self._claim(row), self._time(row)
        later = (one for one in self.judged if self._time(one) > time and self._claim(one).changes(claim))
        sound = [one for one in later if not (self._obstacle(self.sentences[one]) or self._fault(one))]
        vectors = self.judge.reader.encoder.encode(self.sentences[one].text for one in ([row, *sound] if sound else ()))
        return [
            one for at, one in enumerate(sound, 1) if dot_rows(vectors[at], vectors[0]) >= self.model.similarity.retold
        ]

    def _stand_in(self, group: list[int]) -> int:
        """Return the group's representative, passing over any that is badly written or may be on a false day."""
        leader = self.sentences[group[0]]
        while (best := self._representative(group)) != group[0]:
            sentence = self.sentences[best]
            is_clean = sentence.text == leader.text or self.judge.judge(sentence).form >= _LEAST_FORM
            if is_clean and self._is_on_its_day(best):
                break
            group = [row for row in group if row != best]
        return best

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
        return is_free and self.model.similarity.say_the_same(self._claim(row), self._claim(leader))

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
        best_last = sorted(group, key=self.values.__getitem__)
        wording = {self.sentences[row].text: self.values[row] for row in best_last}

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
        return replace(self._verdict(row, row, obstacle=obstacle), rival=self.sentences[shown])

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
