"""An event's keywords as a hint of which text is about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from socialtl.text.analysis import AnalysedArticle
from socialtl.text.terms import Terms, terms_of

_OPENING_TERMS = 40


@dataclass(frozen=True)
class Hints:
    """With no keywords, everything is about the event."""

    terms: frozenset[str]

    @classmethod
    def of(cls, keywords: Iterable[str]) -> "Hints":
        return cls(frozenset(term for keyword in keywords for term in terms_of(keyword)))

    def found_in(self, terms: Terms) -> bool:
        return not self.terms or not self.terms.isdisjoint(terms)

    def open(self, article: AnalysedArticle) -> bool:
        """Whether the title or the lead has one."""
        return self.found_in(article.terms[:_OPENING_TERMS])
