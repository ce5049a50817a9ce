"""ROUGE on stemmed content words, as ROUGE-1.5.5 counts it with its options -m and -s."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from socialtl.errors import UsageError
from socialtl.text.terms import STOP_WORDS

Grams = Counter[tuple[str, ...]]

_TOKEN = re.compile("[a-z0-9]+")
_LONGEST_UNSTEMMED = 3
_LONGEST_SKIP = 4


class Counts(NamedTuple):
    hits: float
    predicted: float
    wanted: float

    @classmethod
    def of(cls, predicted: Grams, wanted: Grams) -> "Counts":
        return cls((predicted & wanted).total(), predicted.total(), wanted.total())

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.predicted + self.wanted) if self.hits else 0.0


class Rouge:
    """Figures compare with published ones only with ROUGE-1.5.5's own word lists, which `from_folder` reads."""

    def __init__(self, stop_words: Iterable[str] = STOP_WORDS, irregular: Mapping[str, str] | None = None) -> None:
        from nltk.stem import PorterStemmer

        self._stop_words = frozenset(stop_words)
        self._stems = {word: stem for word, stem in (irregular or {}).items() if len(word) > _LONGEST_UNSTEMMED}
        self._porter = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)

    @classmethod
    def from_folder(cls, folder: Path) -> "Rouge":
        try:
            stop_words, irregular = (
                (folder / name).read_text(encoding="utf-8") for name in ("stopwords.txt", "irregular_forms.tsv")
            )
        except OSError as error:
            raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
        return cls(stop_words.split(), dict(line.partition("\t")[::2] for line in irregular.splitlines()))

    def stems(self, sentences: Iterable[str]) -> list[str]:
        words = [word for word in _TOKEN.findall(" ".join(sentences).lower()) if word not in self._stop_words]
        for word in set(words).difference(self._stems):
            self._stems[word] = self._porter.stem(word) if len(word) > _LONGEST_UNSTEMMED else word
        return [self._stems[word] for word in words]

    def unigrams(self, sentences: Iterable[str]) -> Grams:
        return Counter(zip(self.stems(sentences), strict=True))

    def bigrams(self, sentences: Iterable[str]) -> Grams:
        return Counter(pairwise(self.stems(sentences)))

    def skip_bigrams(self, sentences: Iterable[str]) -> Grams:
        """The units of ROUGE-SU4: single words, and pairs with at most four words between them."""
        stems = self.stems(sentences)
        grams: Grams = Counter(zip(stems, strict=True))
        for gap in range(1, _LONGEST_SKIP + 2):
            grams.update(zip(stems, stems[gap:], strict=False))
        return grams
