"""Readable words for the terms that weigh most."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from socialtl.lang import UNTELLING_TERMS, terms_of
from socialtl.text.phrases import Terms

LABEL_PARTS = 3
_WORD_OR_BREAK = re.compile(r"[^\W\d_]+(?:(?:-|['’](?=[A-Z]))[^\W\d_]+)*|[^\s]")
_LONGEST_WORD = 30


class Spellings:
    """How some texts write each term, and which words they put side by side."""

    def __init__(self, texts: Iterable[str]) -> None:
        tokens = [token for text in texts for token in (*_WORD_OR_BREAK.findall(text), ".")]
        self._counts = Counter(tokens)
        self._terms = {word: terms for word in self._counts if (terms := _readable_terms(word))}
        self._pairs = Counter(pair for pair in pairwise(tokens) if all(word in self._terms for word in pair))
        # The capital that opens a sentence does not make a name.
        runs = zip(tokens, tokens[1:], tokens[2:], strict=False)
        self._pairs -= Counter({(first, second): 1 for end, first, second in runs if end == "."})
        self._cased = any(map(str.islower, self._terms))  # a headline may give every word a capital
        self.words: dict[str, str] = {}
        for word in sorted(self._terms, key=lambda word: (not word.islower(), -self._counts[word])):
            for term in self._terms[word]:
                self.words.setdefault(term, word)

    def label(self, weights: Mapping[str, float]) -> str:
        """Return the heaviest words, each with its usual neighbour, such as "Top kill, mud, Tony Hayward"."""
        parts: list[str] = []
        used: set[str] = set()
        for term in sorted(self.words.keys() & weights.keys(), key=lambda term: (-weights[term], term)):
            phrase = self._phrase(self.words[term])
            stems = {term[:5] for term in terms_of(phrase)}  # so that "Syrian" does not follow "Syria"
            if used.isdisjoint(stems):
                parts.append(phrase)
                used |= stems
            if len(parts) == LABEL_PARTS:
                break
        label = ", ".join(parts)
        return label[:1].upper() + label[1:]

    def _phrase(self, word: str) -> str:
        for pair, count in self._pairs.most_common():
            if word not in pair:
                continue
            is_name = self._cased and not any(self.words[self._terms[one][0]].islower() for one in pair)
            # A surname is often used alone, so a name is bound by its first word.
            if 2 * count > self._counts[pair[0] if is_name else word] and (is_name or count > 1):
                return " ".join(pair)
        return word


def _readable_terms(word: str) -> Terms:
    terms = terms_of(word) if 1 < len(word) <= _LONGEST_WORD else ()
    return terms if UNTELLING_TERMS.isdisjoint(terms) else ()
