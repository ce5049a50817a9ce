"""Titles: which state something, and which mark a piece as opinion or advertising."""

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
_LABEL = re.compile(
    r"\b(?:briefing|live updates?|latest updates?|^updates|watch live|live blog|as it happened|newsletter"
    r"|podcasts?|quiz|crossword|takeaways"
    r"|in (?:pictures|photos|\d+ charts)|the week in|of the (?:day|week)|to know|explained|highlights|round-?up|q ?& ?a"
    r"|here['’]s|here (?:is|are))\b|^(?:corrections?|on politics|watch|video|listen|photos|live|the latest)\b ?:"
    r"|^\d+ (?:\w+ )?(?:things|steps|ways|tips|reasons|books|questions|lessons|ideas|facts)\b| \| ",
    re.IGNORECASE,
)
_URGING = re.compile(r"\b(?:should|shouldn['’]t|must|ought|needs? to|deserves?)\b", re.IGNORECASE)
_REPORTING = re.compile(r"\b(?:says?|said|rules?|warns?|urges?|finds?|tells?|told|orders?)\b", re.IGNORECASE)
# Headlines leave out "is": "Fire under control", "Death toll at 40".
_STATE_OF_AFFAIRS = re.compile(
    r"\w (?:under (?:control|way|arrest|investigation|review|fire|threat)|underway|(?:at|up|down)(?: to| by)? [$£€]?\d"
    r"|in (?:custody|hospital|court|talks|critical condition)|on (?:trial|strike|fire|hold|alert|lockdown)"
    r"|at risk|safe\b|ablaze|unhurt|imminent|back (?:in|on|at)|(?:open|out|off|over|down) (?:again|after))",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w$£€][\w.,'’&%-]*")
_CLAUSE_BREAK = re.compile(r"(?<=[a-z’'”]{3})\. |: |; | [—–] ")
_QUOTED = re.compile(r"(?<!\w)[‘“\"'].{1,200}?[’”\"'](?!\w)")
_PERSONAL = frozenset(word_list("headlines.personal"))
_POINTERS = frozenset(word_list("headlines.pointers"))
_ASKING = frozenset("how why what when where who which whose".split())
_AUXILIARIES = frozenset(word_list("headlines.auxiliaries"))
_BEFORE_NOUNS = frozenset(word_list("headlines.before_nouns"))
_OBJECT_OPENERS = frozenset(word_list("headlines.object_openers"))
_PLURALS = frozenset(word_list("headlines.plurals"))
_ADVERBS = frozenset("still now again also".split())
_STATES = frozenset("dead missing guilty".split())
_IRREGULAR_PAST = frozenset(word_list("headlines.irregular_past"))
_VERBS = frozenset(word_list("headlines.verbs"))
_INFLECTED = frozenset(
    re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh|o)$", r"\1e", verb)) + "s" for verb in _VERBS
)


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


def states_something(title: str) -> bool:
    """Return whether a title has a subject and a verb, and is no question, advice, first person, teaser or label."""
    if "?" in title or _LABEL.search(title):
        return False
    own_words = _QUOTED.sub("Quote", title)
    clauses = [words for clause in _CLAUSE_BREAK.split(own_words) if (words := _WORD.findall(clause))]
    roots = [[_root(word) for word in clause] for clause in clauses]
    if not roots or roots[0][0] in _POINTERS or any(clause[0] in _ASKING for clause in roots):
        return False
    if any(not _PERSONAL.isdisjoint(clause) for clause in roots) or _is_advice(roots[0]):
        return False
    if _URGING.search(own_words) and not _REPORTING.search(own_words):
        return False  # an opinion, unless it is reported as someone's
    if _STATE_OF_AFFAIRS.search(own_words) and not _is_noun_phrase(roots[0]):
        return True
    return any(map(has_finite_verb, clauses[:1] if ". " in own_words and ":" not in own_words else clauses))


def has_finite_verb(tokens: list[str]) -> bool:
    """Guess from word forms whether a headline has a verb. A parser is slow, and is misled by its capitals."""
    words = [token.lower().strip(",.") for token in tokens[:40]]
    is_relative = False  # inside a clause that only describes a noun
    for place, (before, word, after) in enumerate(zip(words, words[1:], [*words[2:], ""], strict=False), 1):
        is_relative = not tokens[place - 1].endswith(",") and (is_relative or before in _ASKING or before == "that")
        if is_relative or before in _BEFORE_NOUNS or before.endswith(("’s", "'s", "s’", "s'")):
            continue
        if place > 1 and (before.endswith("ly") or before in _ADVERBS):
            before = words[place - 2]
        if before in ("a", "an", "the") or (tokens[place].endswith(",") and word.endswith("s") and place > 2):
            continue
        if before == "to":
            if word in _VERBS and not _is_noun_phrase(words):
                return True
        elif _is_finite(before, word, after) and (after or len(words) <= 4 or not _is_noun_phrase(words)):
            return True
    return False


def _is_finite(before: str, word: str, after: str) -> bool:
    if _root(word) in _AUXILIARIES or word in _IRREGULAR_PAST or word in _STATES:
        return True
    if word.endswith("ed") and not word.endswith("eed") and "-" not in word and len(word) > 4:
        return True
    if word in _VERBS:
        return after != "of" and (before in _PLURALS or before.isdigit() or re.search(r"[^sui]s$", before) is not None)
    if not word.endswith("s") or after == "of":
        return word in _INFLECTED and word.startswith(("warn", "die", "tell", "speak", "complain"))
    return word in _INFLECTED or (after in _OBJECT_OPENERS and word[-2:-1] not in "sui’'")


def _is_noun_phrase(words: list[str]) -> bool:
    return words[0] in _BEFORE_NOUNS - {"new"} or (words[0].endswith("ing") and words[0] != "beijing")


def _is_advice(words: list[str]) -> bool:
    if len(words) < 2 or words[0] in ("don", "do", "please", "welcome", "beware", "meet", "dear"):
        return True
    return words[0] in _VERBS and words[1] in (*_OBJECT_OPENERS, "this", "these")


def _root(word: str) -> str:
    return re.split("['’]", word.lower().strip(",."))[0]
