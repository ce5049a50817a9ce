"""Cuts a comment into passages, and names the traits of their wording. Training decides which of them matter."""

import re
from collections.abc import Iterable
from itertools import pairwise

from socialtl.lang.en.moderation.normalising import undisguised
from socialtl.lang.en.splitting import split_paragraphs, split_sentences
from socialtl.lang.en.terms import STOP_WORDS
from socialtl.text.caches import remembered

_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_LONGEST_PASSAGE, _OVERLAP = 48, 12  # words. The encoder would not read a longer one to its end
_LETTERS = 4


def passages_of(text: str) -> list[str]:
    """Return a comment's sentences. A very long one is cut into overlapping pieces."""
    sentences = (one.split() for line in split_paragraphs(undisguised(text)) for one in split_sentences(line))
    return [
        " ".join(words[start : start + _LONGEST_PASSAGE])
        for words in sentences
        for start in range(0, max(len(words) - _OVERLAP, 1), _LONGEST_PASSAGE - _OVERLAP)
    ]


def passage_traits(passage: str) -> set[str]:
    """Return a passage's words and word pairs. In a pair a name is "N", so that "Mr N" and "on N" are learned."""
    tokens = list(map(_word_and_shape, _TOKEN.findall(passage)))
    shapes = ["^", *(word for word, _ in tokens[:1]), *(shape for _, shape in tokens[1:])]
    return {*(word for word, _ in tokens), *map(" ".join, pairwise(shapes))}


def comment_traits(passages: Iterable[str]) -> set[str]:
    """Return the passages' traits, and the character n-grams of their words."""
    traits = set[str]().union(*map(passage_traits, passages))
    return traits.union(*map(_ngrams, filter(str.isalpha, traits)))


@remembered
def _word_and_shape(token: str) -> tuple[str, str]:
    word = "9" if token[0].isdigit() else token.lower()
    return word, "N" if token.istitle() and word not in STOP_WORDS else word


@remembered
def _ngrams(word: str) -> tuple[str, ...]:
    starts = range(len(word) + 3 - _LETTERS) if len(word) >= _LETTERS else ()
    return tuple("#" + f"<{word}>"[start : start + _LETTERS] for start in starts)
