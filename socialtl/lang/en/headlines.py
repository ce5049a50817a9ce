"""Titles: which cannot be news, and which mark a piece as opinion or advertising."""

import re
from collections.abc import Iterable

from socialtl.lang.en.lists import word_list

_NOT_NEWS_TITLE = re.compile(
    r"(?:opinion|op-ed|editorial|commentary|comment|column|letters?|review|sponsored(?: content)?|paid post"
    r"|advertorial) ?(?:[:|]|[-–—] )|.{0,300}(?:\| opinion$|\| editorial$)",
    re.IGNORECASE,
)
_REVIEW = re.compile(r"(\w{1,30})\W{0,2} review:", re.IGNORECASE)
_OFFICIAL_REVIEWS = frozenset(word_list("headlines.official_reviews"))
_SECTION_IN_ADDRESS = re.compile(r"/(opinions?|commentisfree|editorials?|op-ed|sponsored|paidpost)(?=/)", re.I)
_OPINION = re.compile(
    r"(?:.*[:/])?(?:opinions?|op-?ed|editorials?|comment(?:ary|isfree)?|columns?|columnists?|letters?|reviews?)", re.I
)
_SPONSORED = re.compile(
    r"(?:.*[:/])?(?:sponsored(?:.content|.post)?|advertorials?|advertisement(?:.features?)?|paid.?(?:post|content)"
    r"|partner.content|brand.?studio)",
    re.I,
)
_WORD = re.compile(r"[\w$£€][\w.,'’&%-]*")
_CLAUSE_BREAK = re.compile(r"(?<=[a-z’'”]{3})\. |: |; | [—–] ")
_QUOTED = re.compile(r"(?<!\w)[‘“\"'].{1,200}?[’”\"'](?!\w)")
_PERSONAL = frozenset(word_list("headlines.personal"))
_POINTERS = frozenset(word_list("headlines.pointers"))
_ASKING = frozenset("how why what when where who which whose".split())


def genre_of(labels: Iterable[str | None], address: str | None = None) -> str | None:
    """Return `opinion` or `sponsored`, where a category, a code or the section in the address says so."""
    names = [label.strip()[-200:] for label in labels if label] + _SECTION_IN_ADDRESS.findall(address or "")
    if any(map(_SPONSORED.fullmatch, names)):
        return "sponsored"
    return "opinion" if any(map(_OPINION.fullmatch, names)) else None


def reads_like_news(title: str | None, address: str | None) -> bool:
    """Return whether neither the title nor the address marks a piece as opinion or advertising."""
    if (review := _REVIEW.search(title or "", 0, 300)) and review[1].lower() not in _OFFICIAL_REVIEWS:
        return False
    return not (_NOT_NEWS_TITLE.match(title or "") or _SECTION_IN_ADDRESS.search(address or ""))


def may_be_news(title: str) -> bool:
    """Return whether a title is no question or explainer, is not in the first person, and points back at nothing."""
    clauses = map(_WORD.findall, _CLAUSE_BREAK.split(_QUOTED.sub("Quote", title)))
    roots = [[re.split("['’]", word.lower().strip(",."))[0] for word in words] for words in clauses if words]
    if "?" in title or not roots or roots[0][0] in _POINTERS:
        return False
    return all(clause[0] not in _ASKING and _PERSONAL.isdisjoint(clause) for clause in roots)
