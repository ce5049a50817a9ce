"""What the editors' decisions forbid and pin."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.editorial.fingerprints import FingerprintIndex
from socialtl.editorial.sentence_ids import SentenceFingerprint, fingerprint_text, overlaps_text, read_fingerprint
from socialtl.records import Article, Comment, Decision, Fingerprint, Kept
from socialtl.records.items import author_key
from socialtl.similarity import FOR_BANS
from socialtl.text.phrases import Terms, folded, holds_phrase

_PIECE = re.compile(r'(?<=[.!?])\s|["“”\n]')


class Rules:
    """One event's decisions in force. An erasure counts as a veto, and a veto beats a pin.

    This is the editors' part of `engine.policy.Policy`. The optimiser reads it so as to choose nothing forbidden.
    """

    def __init__(self, decisions: Sequence[Decision] = (), fingerprints: Iterable[Fingerprint] = ()) -> None:
        self.decisions = ordered = tuple(sorted(decisions, key=lambda decision: decision.target))
        self.pins = tuple(decision for decision in ordered if decision.action == "pin")
        self._freezes = {decision.day: decision.keeps for decision in decisions if decision.action == "freeze"}
        vetoes = [decision for decision in ordered if decision.action in ("veto", "erase")]
        self._vetoed = {decision.target for decision in vetoes}
        self._authors = {author_key(decision.author) for decision in vetoes if decision.author}
        self._phrases = [decision.phrase for decision in vetoes if decision.phrase]
        self._fingerprints = [read_fingerprint(decision.sentence) for decision in vetoes if decision.sentence]
        self._copies = FingerprintIndex(one for one in fingerprints if self.vetoes("article", one.article))

    @property
    def knows_copies(self) -> bool:
        return bool(self._copies)

    def vetoes(self, kind: str, item_id: str | None) -> bool:
        return (kind, item_id) in self._vetoed

    def vetoes_author(self, writer: str | None) -> bool:
        return bool(self._authors and writer and author_key(writer) in self._authors)

    def hides_day(self, day: date) -> bool:
        if ("day", str(day)) in self._vetoed or any(kind == "event" for kind, _ in self._vetoed):
            return True
        return None in self._freezes and day not in self._freezes

    def frozen(self, day: date) -> Kept | None:
        return self._freezes.get(day)

    def forbids_article(self, article: AnalysedArticle) -> bool:
        """Return whether the article is vetoed, or is a wire copy of one that is."""
        if self._vetoes_article(article.article):
            return True
        copied = sum(self._copies.matches(one.text) for one in article.sentences) if self._copies else 0
        return FOR_BANS.is_wire_copy(copied, len(article.sentences))

    def forbids_sentence(self, sentence: Sentence) -> bool:
        return bool(self._vetoed) and self.forbids_quoting(sentence.text, sentence.article)

    def forbids_quoting(self, text: str, article: Article) -> bool:
        """Return whether this sentence of the article is vetoed, as it was or as corrected, or holds vetoed text."""
        is_vetoed = self._vetoes_article(article) or _is_covered(text, article, self._fingerprints)
        return is_vetoed or self.forbids_text(text)

    def allowed(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        banned = self.banned_wordings(sentences)
        return [sentence for sentence in sentences if sentence.terms not in banned]

    def banned_wordings(self, sentences: Sequence[Sentence]) -> set[Terms]:
        """Return the terms of the forbidden ones. They find copies that a decision misses after a correction."""
        return {sentence.terms for sentence in sentences if self.forbids_sentence(sentence)}

    def pins_comment(self, comment: Comment) -> bool:
        return any(self.matches_comment(pin, comment) for pin in self.pins)

    def forbids_comment(self, comment: Comment) -> bool:
        if not self._vetoed:
            return False
        if ("comment", comment.id) in self._vetoed or ("article", comment.article_id) in self._vetoed:
            return True
        if self.vetoes_author(comment.writer):
            return True
        return self._holds_phrase(comment.text) or self._holds_phrase(comment.author or "")

    def forbids_text(self, text: str) -> bool:
        """Return whether a title, label, note or comment holds a vetoed phrase or repeats a vetoed sentence."""
        if self._holds_phrase(text):
            return True
        pieces = pieces_of(text) if self._fingerprints or self._copies else ()
        return any(
            self._copies.matches(piece) or any(one.is_copied_by(fingerprint_text(piece)) for one in self._fingerprints)
            for piece in pieces
        )

    @staticmethod
    def matches_sentence(decision: Decision, sentence: Sentence) -> bool:
        if decision.sentence:
            fingerprint = read_fingerprint(decision.sentence)
            if decision.action == "pin":
                return follows(fingerprint, sentence) > 0
            return _is_covered(sentence.text, sentence.article, [fingerprint])
        if decision.phrase:
            return holds_phrase(folded(sentence.text), decision.phrase)
        return decision.article in ((sentence.article.id,) if decision.action == "pin" else sentence.article.names)

    @staticmethod
    def matches_comment(decision: Decision, comment: Comment) -> bool:
        if decision.author:
            return comment.writer is not None and author_key(comment.writer) == author_key(decision.author)
        if decision.action != "pin" and decision.phrase:
            return any(holds_phrase(folded(text or ""), decision.phrase) for text in (comment.text, comment.author))
        if decision.action != "pin" and decision.article:
            return decision.article == comment.article_id
        return decision.comment == comment.id

    def _vetoes_article(self, article: Article) -> bool:
        return any(self.vetoes("article", name) for name in article.names)

    def _holds_phrase(self, text: str) -> bool:
        plain = folded(text) if self._phrases else ""
        return any(holds_phrase(plain, phrase) for phrase in self._phrases)


def pieces_of(text: str) -> list[str]:
    """Return the text, and each of its sentences and quotations."""
    return list(dict.fromkeys([text, *_PIECE.split(text)]))


def follows(fingerprint: SentenceFingerprint, sentence: Sentence) -> float:
    """Return how surely this is the fingerprinted sentence itself, perhaps corrected, or 0 if it is not."""
    return _follows(fingerprint, fingerprint_text(sentence.text, sentence.article.id), sentence.article)


def find_sentence(fingerprint: SentenceFingerprint, sentences: Iterable[Sentence]) -> Sentence | None:
    """Return the one that most surely is the fingerprinted sentence, if any is."""
    found = max(sentences, key=lambda one: follows(fingerprint, one), default=None)
    return found if found and follows(fingerprint, found) else None


def _follows(fingerprint: SentenceFingerprint, own: SentenceFingerprint, article: Article) -> float:
    if fingerprint.article:
        return fingerprint.resemblance(own) if fingerprint.article == own.article else 0.0
    # Known by its text alone. With other figures it is another report, unless its article says that it was revised.
    revised = article.updated or article.version or article.correction
    return fingerprint.resemblance(own) if revised or fingerprint.figures == own.figures else 0.0


def _is_covered(text: str, article: Article, vetoes: Sequence[SentenceFingerprint]) -> bool:
    if not vetoes:
        return False
    own, body = fingerprint_text(text, article.id), article.text or ""
    return any(_follows(one, own, article) or one.is_copied_by(own) or overlaps_text(one, text, body) for one in vetoes)
