"""WordNet through NLTK."""

import warnings
from io import StringIO
from pathlib import Path
from typing import Any

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

_LEXICOGRAPHER_FILES = 45
_SENSES = 2  # of each part of speech: rarer ones link words that a reader would not


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """Reads a plain WordNet folder, such as Debian's, which lacks the extra files of NLTK's own copy."""

    def __init__(self, folder: Path) -> None:
        nltk.data.path.append(str(folder))  # NLTK reads no folder outside this list
        with warnings.catch_warnings(action="ignore"):  # that there are no other languages
            super().__init__(str(folder), None)

    def open(self, file: str) -> Any:
        if file == "lexnames":  # only their number matters here
            return StringIO("".join(f"{number} unnamed 0\n" for number in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to other versions, which only other languages need."""

    def ancestors(self, word: str) -> dict[str, int]:
        """Return the word's commonest senses and all their hypernyms, each with its distance."""
        senses = [sense for part in "nva" for sense in self.synsets(word, part)[:_SENSES]]
        found = [(distance, above.name()) for sense in senses for above, distance in sense.hypernym_distances()]
        return {name: distance for distance, name in sorted(found, reverse=True)}
