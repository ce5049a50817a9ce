"""Judges a day's best sentences: whether a desk would print each, and how far up."""

from collections.abc import Mapping
from math import exp, sqrt
from typing import NamedTuple

from socialtl.analysis import Sentence
from socialtl.model import Model, Reading
from socialtl.scoring.news.context import CommentRise
from socialtl.scoring.news.features import NEWS_FEATURES, SentenceReader, meaning_of, read_title
from socialtl.text.encoder import Encoder
from socialtl.text.vectors import Floats, dot_rows

SENTENCE_HEADS = ("news", "main", "junk", "dangling", "off_story", "background")
TITLE_HEADS = ("title_news", "title_main", "title_junk")
FEATURES_BY_HEAD = dict.fromkeys(SENTENCE_HEADS, NEWS_FEATURES) | dict.fromkeys((*TITLE_HEADS, "milestone"), ())
_USUAL_PRIORITY = 5
_MAJOR = 0.8
_LEAST_FORM = 0.6
_BESIDE_A_PARSE = 0.4  # the heads know much more of a sentence than of a title, so its topic counts for less
_MOST_RAISED_BY_A_PARSE = 5  # times a merit. One sentence in several thousand gains more
_WORDINGS = 3  # good ones of one piece of news, after which no more are parsed


class Judgement(NamedTuple):
    """The heads' chances that a text is news of the day, that it is the main news, and that it has each fault."""

    news: float
    main: float
    junk: float
    dangling: float = 0.0
    off_story: float = 0.0
    background: float = 0.0

    @property
    def form(self) -> float:
        return (1 - self.junk) * (1 - self.dangling)

    @property
    def merit(self) -> float:
        """The chance that no head objects to it."""
        return self.news * self.form * (1 - self.off_story) * (1 - self.background)

    @property
    def lead(self) -> float:
        """Its fitness to lead. Faults count again there, since a day seldom lacks another wording of its news."""
        return self.merit * self.main**2 * self.form * (1 - self.junk) * (1 - self.off_story) ** 2

    @property
    def is_major(self) -> bool:
        """Whether it would be the main news of most days, and so is never slight on a busy one."""
        return self.merit * self.main >= _MAJOR

    @property
    def in_recap(self) -> float:
        """What is left of its score in a recap, where hindsight has a say beside the heads in what was the news."""
        return sqrt(self.merit * self.form) * (1 - self.junk)

    @property
    def fault(self) -> str:
        """Its likeliest fault, as the desk is told."""
        faults = {
            "reads like a caption, a teaser or other text of the page": self.junk,
            "does not stand alone": self.dangling,
            "seems to be about something else": self.off_story,
            "reads like background, opinion or colour": self.background,
            "has too little news in it": (1 - self.news) / 2,
        }
        return max(faults, key=faults.__getitem__)


def judge_title(title: str, encoder: Encoder, model: Model) -> Judgement:
    reading = read_title(title, encoder)
    news, main, junk = (model.heads[name].chance((), reading) for name in TITLE_HEADS)
    return Judgement(news + (1 - news) * main, main, junk)  # main news is news, whatever the other head says


class NewsJudge:
    def __init__(self, reader: SentenceReader, rise: CommentRise, model: Model) -> None:
        self.reader, self._rise, self._model = reader, rise, model
        self._readings: dict[Sentence, Reading] = {}

    def judge(self, sentence: Sentence) -> Judgement:
        if sentence.is_title:
            judgement = judge_title(sentence.text, self.reader.encoder, self._model)
            return judgement._replace(off_story=self.reader.openings.isolation(sentence))
        return self._judgement(self._parsed(sentence))

    def judge_best(self, scores: Mapping[Sentence, float], wanted: int, patience: int) -> dict[Sentence, Judgement]:
        """Judge every title, and the sentences that look best without a parse. `scores` are the sentence scorer's.

        It stops once so many sentences are good, or so many are not. One that no parse would save is not parsed.
        """
        judged = {one: self.judge(one) for one in scores if one.is_title}
        sentences = [one for one in scores if not one.is_title]
        self._readings |= zip(sentences, self.reader.read(sentences), strict=True)
        rough = {one: self._judgement(self._readings[one]) for one in sentences}
        hopeless = self._model.objective.least_lead / _MOST_RAISED_BY_A_PARSE
        good: list[Floats] = []
        for sentence in sorted(sentences, key=lambda one: -self.value(one, rough[one], scores[one])):
            if len(good) >= wanted or not patience:
                break
            vector = self.reader.encoder.vector(sentence.text)
            if sum(dot_rows(vector, one) >= self._model.similarity.retold for one in good) < _WORDINGS:
                judged[sentence] = rough[sentence] if rough[sentence].merit < hopeless else self.judge(sentence)
                is_good = self.may_follow(sentence, judged[sentence])
                good, patience = [*good, vector] if is_good else good, patience - (not is_good)
        return judged

    def may_follow(self, sentence: Sentence, judgement: Judgement) -> bool:
        """Return whether a sentence is good enough to be shown after a lead."""
        bar = self._model.objective.least_merit
        if self.reader.is_one_of_few(sentence):
            return judgement.merit >= bar / 2 and judgement.form >= _LEAST_FORM
        return judgement.merit >= bar

    def value(self, sentence: Sentence, judgement: Judgement, score: float) -> float:
        """Return the sentence's claim to lead the day, on no particular scale."""
        return judgement.lead * exp(sum(self.signals(sentence, score).values()))

    def signals(self, sentence: Sentence, score: float) -> dict[str, float]:
        weights, echo = self._model.prominence, self.reader.openings.echo(sentence)
        milestone = self._model.heads["milestone"].log_odds((), meaning_of(self.reader.encoder.layers(sentence.text)))
        told_before = 0 if sentence.is_title else echo.told_before  # a title retells nothing
        return {
            "outlets": weights.outlets * echo.outlets,
            "milestone": weights.milestone * (1 if sentence.is_title else _BESIDE_A_PARSE) * milestone,
            "told_before": -weights.told_before * told_before,
            "comment_rise": weights.comment_rise * self._rise.of(sentence.terms),
            "priority": weights.priority * (_USUAL_PRIORITY - (sentence.article.priority or _USUAL_PRIORITY)),
            "sentence_score": weights.sentence_score * score,
        }

    def shares(self, sentence: Sentence) -> dict[str, float]:
        """Return each feature's share in the chance that the sentence is news."""
        if sentence.is_title:
            return self._model.heads["title_news"].shares((), read_title(sentence.text, self.reader.encoder))
        return self._model.heads["news"].shares(NEWS_FEATURES, self._parsed(sentence))

    def _parsed(self, sentence: Sentence) -> Reading:
        reading = self._readings.get(sentence) or self.reader.read([sentence])[0]
        self._readings[sentence] = reading if reading.traits else self.reader.with_traits(sentence, reading)
        return self._readings[sentence]

    def _judgement(self, reading: Reading) -> Judgement:
        return Judgement(*(self._model.heads[name].chance(NEWS_FEATURES, reading) for name in SENTENCE_HEADS))
