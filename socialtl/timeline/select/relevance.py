"""Keeps out the sentences on other news that come in with a round-up. The heads catch most, but only by keywords."""

from collections.abc import Sequence

from socialtl.analysis import Sentence
from socialtl.lang import terms_of
from socialtl.model import Model
from socialtl.scoring import opening_of
from socialtl.text.caches import cached
from socialtl.text.encoder import Encoder
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import dot_rows
from socialtl.timeline.day import DayPool

_LEAST_COSINE = 0.25
_RARE = 0.65  # of the IDF of a word that the model has never seen
_OPENINGS, _KEYED_SENTENCES = 12, 3


class Relevance:
    def __init__(self, pool: DayPool, encoder: Encoder, model: Model) -> None:
        self._pool, self._event, self._encoder, self._idf = pool, pool.event, encoder, model.idf
        self._keywords, self._excluded = (KeywordIndex({"": one}) for one in (pool.event.keywords, pool.event.exclude))

    def is_excluded(self, sentence: Sentence) -> bool:
        return bool(self._excluded.match(sentence.text))

    def is_elsewhere(self, sentence: Sentence) -> bool:
        """Return whether it shares neither meaning nor a rare word with the story. A tag vouches for all of it."""
        if self._event.id in sentence.article.events or sentence.is_title or self._keywords.match(sentence.text):
            return False
        if any(one.paragraph == sentence.paragraph and self._keywords.match(one.text) for one in self._own(sentence)):
            return False  # each item of a round-up has its own paragraph
        rare = {term for term in sentence.terms if self._idf[term] >= _RARE * self._idf.unseen}
        if not (texts := self._of_story(sentence)) or any(not rare.isdisjoint(_terms(text)) for text in texts):
            return False
        vector = self._encoder.vector(sentence.text)
        return all(dot_rows(self._encoder.vector(text), vector) < _LEAST_COSINE for text in texts)

    def _own(self, sentence: Sentence) -> Sequence[Sentence]:
        return next((one.sentences for one in self._pool.articles if one.article.id == sentence.article.id), ())

    def _of_story(self, sentence: Sentence) -> list[str]:
        """Return texts that are surely on the story: its article's with a keyword, the seeds, and others' openings."""
        texts = (sentence.article.title or "", *(one.text for one in self._own(sentence)))
        keyed = list(filter(self._keywords.match, texts))[:_KEYED_SENTENCES]
        if not (keyed or self._event.seeds):  # it was pinned, or judged to be like the rest
            return []
        others = [one for one in self._pool.at_close.articles if one.article.id != sentence.article.id][-_OPENINGS:]
        openings = (opening.text for one in others if (opening := opening_of(one)))
        return [*keyed, *self._event.seeds, *openings]


@cached(256)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms_of(text))
