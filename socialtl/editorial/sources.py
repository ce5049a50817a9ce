"""Wire copies, and which source to quote."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from socialtl.analysis import AnalysedArticle
from socialtl.lang.en.claims import is_negated
from socialtl.records import Article
from socialtl.records.times import instant_of
from socialtl.settings import Settings
from socialtl.similarity import COPIED_SHARE
from socialtl.text.phrases import Terms


def may_quote(article: Article, settings: Settings) -> bool:
    return _place(article, settings.unquoted_sources) == len(settings.unquoted_sources)


def precedence(article: Article, settings: Settings, zone: tzinfo) -> tuple[int, datetime, str]:
    """Sorts the preferred source first, then whoever had it first."""
    return _place(article, settings.source_priority), instant_of(article.published, zone), article.id


def find_copies(articles: Sequence[AnalysedArticle], settings: Settings, zone: tzinfo) -> dict[str, set[Terms]]:
    """For each article that is mostly an earlier one, the sentences that it repeats."""

    def originality(one: AnalysedArticle) -> tuple[object, ...]:
        showable = may_quote(one.article, settings) and one.article.genre in (None, "news")
        return not showable, one.day, *precedence(one.article, settings, zone)

    seen: dict[Terms, str] = {}
    copies = {}
    for one in sorted(articles, key=originality):
        own = {sentence.terms: sentence.text for sentence in one.sentences}
        repeated = {terms for terms in own.keys() & seen.keys() if not _denies(own[terms], seen[terms])}
        if repeated and len(repeated) >= COPIED_SHARE * len(own):
            copies[one.article.id] = repeated
        seen |= own
    return copies


def _denies(text: str, earlier: str) -> bool:
    """A sentence and its denial have the same terms."""
    return text != earlier and is_negated(text) != is_negated(earlier)


def _place(article: Article, sources: Sequence[str]) -> int:
    name = (article.source or "").strip().casefold()
    return next((place for place, source in enumerate(sources) if source.strip().casefold() == name), len(sources))
