"""Reduces a sentence to its wording, figures, names and polarity, which tell a repeat from an update."""

import re
from dataclasses import dataclass

from socialtl.lang.en.dating import WEEKDAY_TERMS
from socialtl.lang.en.lists import word_list
from socialtl.lang.en.stable_terms import DEATH, NUMBERED, figures_of, is_figure, wording_of
from socialtl.lang.en.terms import terms_in, terms_of
from socialtl.text.phrases import Terms

# One word that turns the news around, though the rest of the sentence is yesterday's.
_PAIRS = " ".join(word_list("claims.opposites")).split(",")
_OPPOSITES = [[frozenset(terms_of(side)) for side in pair.split("/")] for pair in _PAIRS]
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|refus(?:e[ds]?|ing|al) to)\b|n['’]t\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w+")
_UNITS = frozenset(terms_of("people percent million billion thousand"))
_COUNTED = re.compile(
    r"(?:\d|\b(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|hundred|thousand|million))"
    r" ((?:(?!(?:in|on|at|of|as|to|by|and|were|was|have|had|people) )[\w-]{1,20} ){0,2}?"
    r"(?:[a-z]{2,20}s|children|\w{0,12}men|police|staff|crew))\b"
)
_ANYONE = _UNITS.union(terms_in("claims.anyone"), [DEATH])
_NOT_NAMES = WEEKDAY_TERMS.union(terms_in("claims.not_names"))


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence reduced to what tells a repeat from an update."""

    wording: frozenset[str]
    figures: frozenset[str]
    counted: frozenset[str]  # the terms that the figures stand beside
    things: frozenset[str]  # what the figures count, unless that is just people
    names: frozenset[str]
    negated: bool
    deaths: bool  # it says that people died
    sides: frozenset[int]  # for each pair of opposites of which it has one side, the pair's number with a sign

    @classmethod
    def of(cls, text: str, terms: Terms) -> "Claim":
        numbered = frozenset(NUMBERED.findall(text))
        wording, figures = wording_of(terms) | numbered, figures_of(text)
        solid = [term for term in terms if term not in _UNITS]
        beside = [term for at, one in enumerate(solid) if is_figure(one) for term in solid[max(at - 1, 0) : at + 2]]
        counted = wording_of(beside) | (wording & {DEATH})
        names = wording_of(terms_of(" ".join(_CAPITALISED.findall(text)))) - _NOT_NAMES | numbered
        sides = frozenset(
            number * (wording.isdisjoint(one) - wording.isdisjoint(other))
            for number, (one, other) in enumerate(_OPPOSITES, 1)
        )
        things = wording_of(terms_of(" ".join(_COUNTED.findall(text)))) - _ANYONE if figures else frozenset()
        return cls(wording, figures, counted, things, names, is_negated(text), DEATH in wording, sides - {0})

    def counts_less_of_something_else(self, other: "Claim") -> bool:
        """Return whether this is to the other as "two firefighters" is to "120 people"."""
        return bool(self.things) and self.things.isdisjoint(other.wording) and self.largest < other.largest

    @property
    def largest(self) -> float:
        return max((float(".".join(figure.split(".")[:2])) for figure in self.figures), default=0)

    def reverses(self, other: "Claim") -> bool:
        """Return whether one denies or undoes the other, given that their wording is alike."""
        return self.negated != other.negated or self.opposes(other)

    def opposes(self, other: "Claim") -> bool:
        return any(-side in other.sides for side in self.sides)

    def changes(self, other: "Claim") -> bool:
        """Return whether one reverses the other or counts its subject again, given that their meaning is alike."""
        recounts = bool(self.counted & other.counted) and self.figures != other.figures and not self.is_parallel(other)
        return recounts or self.reverses(other)

    def is_parallel(self, other: "Claim") -> bool:
        """Return whether the two count different things, as Italy's toll and Spain's do."""
        differ = self.figures - other.figures and other.figures - self.figures
        is_part = self.counts_less_of_something_else(other) or other.counts_less_of_something_else(self)
        return bool(differ and self.counted & other.counted) and (is_part or self.has_other_names(other))

    def has_other_names(self, other: "Claim") -> bool:
        return bool(self.names - other.wording and other.names - self.wording)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))
