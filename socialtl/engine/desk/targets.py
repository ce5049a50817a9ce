"""Says what a decision is about, in words that give away nothing which is vetoed."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from socialtl.analysis import Sentence, title_of
from socialtl.editorial import Rules, article_hash, find_sentence, read_fingerprint
from socialtl.engine.event.state import EventState
from socialtl.records import Decision
from socialtl.text.phrases import count_words


@dataclass(frozen=True)
class TargetInfo:
    description: str
    day: date | None = None
    text: str | None = None  # if it may be shown
    words: int = 0


class Targets:
    def __init__(self, state: EventState) -> None:
        self._state, self._store, self._policy = state, state.store, state.policy

    def describe(self, kind: str, name: str) -> TargetInfo | None:
        """Return None if the event does not hold the target."""
        index, policy = self._state.day_index, self._policy
        if kind == "article" and (article := self._store.article(name)):
            return TargetInfo(self._name_of(name), index.day_of(article))
        if kind == "comment" and (comment := self._store.comment(name)):
            home = f" on {self._name_of(comment.article_id)}" if comment.article_id else ""
            text = comment.text if policy.allows_comment(comment) else None
            return TargetInfo(f"a comment{home}", index.home_of(comment), text)
        if kind == "sentence" and (sentence := self._sentence(name)):
            description = f"sentence {sentence.index + 1} of {self._name_of(sentence.article.id)}"
            text = sentence.text if policy.allows_shown_sentence(sentence.text, sentence.article.id) else None
            return TargetInfo(description, sentence.day, text, count_words(sentence.text))
        return None

    def vetoed_text(self, veto: Decision) -> str | None:
        """Return what a veto alone keeps down, for an editor who asks. Nothing that is removed or erased is given."""
        kind, name = veto.target
        item = self._store.get(kind, name) if kind in ("article", "comment") else None
        sentence = self._sentence(name) if kind == "sentence" else None
        item = sentence.article if sentence else item
        if not item or not self._policy.is_released(item.type, item.id):
            return None
        text = sentence.text if sentence else getattr(item, "title", None) or (item.text or "")[:500]
        erasures = [one for one in self._policy.rules.decisions if one.action == "erase"]
        return None if Rules(erasures, self._store.control.fingerprints).forbids_text(text) else text

    def _name_of(self, article_id: str) -> str:
        article, policy = self._store.article(article_id), self._policy
        if not (article and policy.is_released("article", article_id)):
            return f"article {article_id}"
        source = f" ({article.source})" if article.source and policy.allows_text(article.source) else ""
        title = title_of(article)
        is_named = title and policy.allows_article(article_id) and not policy.rules.forbids_quoting(title, article)
        return f"“{title}”{source}" if is_named else f"article {article_id}{source}"

    def _sentence(self, name: str) -> Sentence | None:
        fingerprint = read_fingerprint(name)
        article = self._state.day_index.analysed_by_id(self._articles.get(fingerprint.article, ""))
        return find_sentence(fingerprint, article.sentences if article else ())

    @cached_property
    def _articles(self) -> dict[bytes, str]:
        return {article_hash(name): name for name in self._store.articles}
