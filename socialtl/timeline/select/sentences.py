"""From a day's ranked sentences to its candidates: one for each piece of news, pinned ones first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from socialtl.analysis import Sentence, is_news, is_on_its_day
from socialtl.model import Model
from socialtl.scoring import Judgement, NewsJudge
from socialtl.settings import Settings
from socialtl.similarity import Overlaps
from socialtl.text.phrases import Terms
from socialtl.text.vectors import dot_rows
from socialtl.timeline.day import DayPool, Ranking
from socialtl.timeline.select.pins import pinned_rows
from socialtl.timeline.select.ranking import may_appear, may_quote
from socialtl.timeline.select.relevance import Relevance
from socialtl.timeline.select.wordings import Wordings

_RESERVE = 2  # candidates for each place, since earlier entries may have said the best ones
_LOOKED_AT = 6  # sentences for each place
_FLATTENING = 0.3  # importance grows as value ** this, so that lesser news can stand beside the main
_LEAST_FORM = 0.5  # of a sentence that stands in for a better one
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
        if wanted < 0 or patience < 0:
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
    _settled: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        ranking, self._relevance = self.ranking, Relevance(self.pool, self.judge.reader.encoder, self.model)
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
        self._wordings = Wordings(self.sentences, self.values, self.settings, self.pool.event.zone)
        self.copied_earlier = {copy.terms for copy in ranking.copies} - best.keys()
        on_time = self.sentences[: self.first_late]
        self.only_quotations = all(
            one.quoted for one in on_time if one.standalone and may_appear(one, self.word_limit, self.settings)
        )
        self.judged = [row for row, one in enumerate(on_time) if one in ranking.judgements]

    def verdicts(self) -> Iterator[SentenceVerdict]:
        ranked = {row: self.sentences[row] for row in self.order}
        pinned, settled = pinned_rows(self.pool, ranked, self.word_limit, self.settings), self._settled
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
        importance = judgement.merit * value**_FLATTENING if judgement and not self.ranking.has_hindsight else value
        doubt = judgement.fault if judgement and not self.judge.may_follow(self.sentences[leader], judgement) else None
        return SentenceVerdict(
            self.sentences[row], value, importance, pinned, obstacle, doubt=doubt, judgement=judgement
        )

    def _judgement(self, row: int) -> Judgement | None:
        sentence = self.sentences[row]
        return _LAST_RESORT if sentence.quoted and self.only_quotations else self.ranking.judgements.get(sentence)

    def _fault(self, row: int) -> str | None:
        judgement = self._judgement(row)
        if not judgement:
            return "not among the day's best"
        if judgement.merit < self.model.objective.least_lead:
            return judgement.fault
        if self._relevance.is_elsewhere(self.sentences[row]):
            return "has nothing in common with the story"
        return None if self._is_on_its_day(row) else "it names this day, but may not tell what happened on it"

    def _is_on_its_day(self, row: int) -> bool:
        sentence = self.sentences[row]
        return is_on_its_day(sentence.text, sentence.moved_by, self.model.parser(self.settings))

    def _later_states(self, row: int) -> list[int]:
        """Return the sound later sentences that, in other words, reverse this one or count its subject again."""
        claim, time = self._wordings.claim(row), self._wordings.time(row)
        later = (
            one for one in self.judged if self._wordings.time(one) > time and self._wordings.claim(one).changes(claim)
        )
        sound = [one for one in later if not (self._obstacle(self.sentences[one]) or self._fault(one))]
        vectors = self.judge.reader.encoder.encode(self.sentences[one].text for one in ([row, *sound] if sound else ()))
        return [
            one for at, one in enumerate(sound, 1) if dot_rows(vectors[at], vectors[0]) >= self.model.similarity.retold
        ]

    def _stand_in(self, group: list[int]) -> int:
        """Return the group's representative, passing over any that is badly written or may be on a false day."""
        leader = self.sentences[group[0]]
        while (best := self._wordings.best_of(group)) != group[0]:
            sentence = self.sentences[best]
            is_clean = sentence.text == leader.text or self.judge.judge(sentence).form >= _LEAST_FORM
            if is_clean and self._is_on_its_day(best):
                break
            group = [row for row in group if row != best]
        return best

    def _obstacle(self, sentence: Sentence) -> str | None:
        if not may_appear(sentence, self.word_limit, self.settings):
            return "longer than the word limit" if may_quote(sentence.article, self.settings) else UNQUOTED
        if not is_news(sentence.article):
            return f"from a piece marked {sentence.article.genre or 'as opinion or advertising'}"
        if self._relevance.is_excluded(sentence):
            return "holds an excluded word"
        if not sentence.standalone and not (sentence.quoted and self.only_quotations and sentence.terms):
            return "part of a longer quotation" if sentence.quoted else "does not stand alone"
        return "a wire copy of an earlier day's article" if sentence.terms in self.copied_earlier else None

    def _competes(self, row: int, leader: int) -> bool:
        is_free = not self._obstacle(self.sentences[row])
        return is_free and self.model.similarity.say_the_same(self._wordings.claim(row), self._wordings.claim(leader))

    def _lost_to(self, row: int, shown: int) -> SentenceVerdict:
        own, other = self._wordings.claim(row).figures, self._wordings.claim(shown).figures
        what = "its figures are replaced by those of" if own and other and own != other else "repeats"
        obstacle = f"{what} article {self.sentences[shown].article.id}"
        return replace(self._verdict(row, row, obstacle=obstacle), rival=self.sentences[shown])
