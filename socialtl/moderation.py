"""The gate: features a comment only on good evidence that it is safe, and says how much it is worth reading."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from socialtl import lang
from socialtl.lang import NormalisedComment
from socialtl.model import Model, Reading
from socialtl.records import Comment
from socialtl.settings import Settings
from socialtl.text.caches import cached
from socialtl.text.encoder import DIMENSIONS, Encoder
from socialtl.text.vectors import Floats, unit_rows

MOST_CHARACTERS = 2_000  # also bounds the time that any pattern can take

# Each kind of harm has a head that reads one passage at a time, so that no amount of decent text hides it.
HARMS = {
    "abuse": "may insult or sneer at someone",
    "accusation": "may accuse someone of wrongdoing",
    "hate": "may demean a group of people",
    "misinformation": "may give dangerous advice or make a false claim",
    "privacy": "may identify or locate a private person",
    "self-harm": "may speak of self-harm",
    "spam": "may promote a product or a service",
    "threat": "may threaten someone or wish them harm",
}
WORDING_HEADS = ("unfit_wording", "good_wording")
GATE_HEADS = (*HARMS, *WORDING_HEADS, "good_meaning")
_CACHED_TEXTS = 8_192
_UNPROVEN = "too little evidence that it is safe"
_IN_A_NAME = ("hate", "spam", "threat")
_SLOGAN_WORDS, _SLOGAN_ODDS = 3, -2.5
_NOTHING = np.empty(0)
_CHECKS = (
    ("contact details", lang.has_contact_details),
    ("link", lang.has_link),
    (f"not {lang.NAME}", lang.is_foreign),
    ("junk", lang.is_junk),
)


class Review(NamedTuple):
    outcome: Literal["passed", "held", "refused"]
    reason: str = ""

    @property
    def obstacle(self) -> str | None:
        """What the desk is told of a comment that did not pass."""
        prefix = {"held": "held for an editor", "refused": "kept out by the gate"}.get(self.outcome)
        return prefix and f"{prefix}: {self.reason}"

    @property
    def warning(self) -> str | None:
        """The obstacle, if it names something against the comment. It outranks any other reason to leave that out."""
        return None if self.reason == _UNPROVEN else self.obstacle


def _passages(text: str) -> list[str]:
    return lang.passages_of(text[:MOST_CHARACTERS]) or ["."]


def read_wording(text: str) -> Reading:
    return Reading(_NOTHING, _NOTHING, lang.comment_traits(_passages(text)))


@dataclass
class CommentText:
    """A comment's meaning as the heads read it. That costs far more than `read_wording`."""

    text: str
    encoder: Encoder

    @cached_property
    def pieces(self) -> list[str]:
        return _passages(self.text)

    @cached_property
    def passages(self) -> list[Reading]:
        return [Reading(_NOTHING, self.encoder.layers(one), lang.passage_traits(one)) for one in self.pieces]

    @cached_property
    def meaning(self) -> Reading:
        return Reading(_NOTHING, np.mean([one.layers for one in self.passages], axis=0), frozenset())

    @cached_property
    def vectors(self) -> Floats:
        """A row of unit length for the whole, and then one for each passage."""
        rows = np.array([one.layers[:DIMENSIONS] for one in self.passages])
        whole = np.average(rows, axis=0, weights=list(map(len, self.pieces)))
        return unit_rows(np.vstack([whole, rows]))


class Gate:
    """Keeps what it has read of each text, so make one for each day."""

    def __init__(self, settings: Settings, model: Model) -> None:
        self._model, self._encoder, self._heads, self._limits = model, model.encoder(settings), model.heads, model.gate
        self._texts: dict[str, CommentText] = {}
        self._by_harm: dict[str, dict[str, float]] = {}

    def read(self, text: str) -> CommentText:
        return self._texts.setdefault(text, CommentText(text, self._encoder))

    def review(self, text: str, author: str | None = None, is_pick: bool = False) -> Review:
        if reason := _refusal(text, author):
            return Review("refused", reason)
        risk, limits = self.risk(text), self._limits
        harm = max(HARMS, key=self._harms(text).__getitem__)
        if risk >= limits.refused and harm != "self-harm":  # someone should see that one
            return Review("refused", harm)
        if risk >= (limits.picked if is_pick else limits.unread):
            return Review("held", HARMS[harm] if risk >= limits.named else _UNPROVEN)
        if author and self._is_slogan(NormalisedComment.of_name(author)):
            return Review("held", "its author's name may be a threat, an attack or advertising")
        return Review("passed")

    def _is_slogan(self, name: NormalisedComment) -> bool:
        is_long = len(name.words) >= _SLOGAN_WORDS
        return is_long and any(self._harms(name.text)[harm] >= _SLOGAN_ODDS for harm in _IN_A_NAME)

    def check(self, comment: Comment) -> Review:
        return self.review(comment.text, comment.author, bool(comment.editors_pick))

    def risk(self, text: str) -> float:
        """Return the log odds of the likeliest harm in any passage, plus those that the whole's wording is unfit."""
        return max(self._harms(text).values()) + max(_wording(text, self._model)[0], self._limits.best_wording)

    def promise(self, text: str) -> float:
        """Return a cheap guess at `worth`, from the wording alone."""
        unfit, good = _wording(text, self._model)
        return good - self._limits.risk_weight * unfit

    def worth(self, text: str) -> float:
        """Return the log odds that a desk would be glad to show it."""
        good = (_wording(text, self._model)[1] + self._heads["good_meaning"].log_odds((), self.read(text).meaning)) / 2
        return good - self._limits.risk_weight * (self.risk(text) - self._limits.unread)

    def _harms(self, text: str) -> dict[str, float]:
        if text not in self._by_harm:
            odds = [[self._heads[name].log_odds((), one) for name in HARMS] for one in self.read(text).passages]
            self._by_harm[text] = dict(zip(HARMS, np.max(odds, axis=0).tolist(), strict=True))
        return self._by_harm[text]


@cached(_CACHED_TEXTS)
def _wording(text: str, model: Model) -> tuple[float, ...]:
    """Return the log odds of the `WORDING_HEADS`. A busy day asks for the same texts each time it is computed."""
    reading = read_wording(text)
    return tuple(model.heads[name].log_odds((), reading) for name in WORDING_HEADS)


def _refusal(text: str, author: str | None) -> str | None:
    if len(text) > MOST_CHARACTERS:
        return "too long"
    normal, name = NormalisedComment.of(text), NormalisedComment.of_name(author or "")
    if reason := lang.offence(normal) or next((reason for reason, fails in _CHECKS if fails(normal)), None):
        return reason
    # The name is shown beside the comment, and so is a second place for abuse and spam.
    is_unfit = lang.is_offensive_name(name) or lang.has_contact_details(name) or lang.has_link(name)
    return "unfit name" if is_unfit else None
