"""Finds what needs no judgement: banned words, contact details, links, and text that says nothing."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from socialtl.lang.en.lists import phrase_lists
from socialtl.lang.en.moderation.normalising import NormalisedComment, any_of
from socialtl.lang.en.terms import STOP_WORDS, is_supported

_DIGITS = {word: str(digit) for digit, word in enumerate("zero one two three four five six seven eight nine".split())}
_DIGIT_WORD = any_of(*_DIGITS)
_ENDINGS = r"(?:com|org|net|edu|gov|info|biz|io|co|uk|ca|ru|cn|xyz|ly|app|example)"
_AT = r"(?:@| @ | ?[(\[{<] ?(?:at|@) ?[)\]}>] ?)"
_SPOKEN_DOT = r"(?: dot | ?[(\[{<] ?(?:dot|\.) ?[)\]}>] ?)"
_MAIL_HOSTS = r"(?:g ?mail|hotmail|yahoo|outlook|proton ?mail|icloud|aol)"
_APPS = (
    r"(?:whats ?app|telegram|signal|wechat|snapchat|snap|instagram|insta|ig|kik|skype|discord|viber|cash ?app|venmo)"
)
_CONTACT = any_of(
    rf"[a-z]{{1,30}}[_\d]\w* (?:on|at) {_MAIL_HOSTS}|(?:follow|find|message|reach|add) (?:me|us) @\w+",
    rf"\w[\w.+-]{{0,63}}{_AT}[\w-]{{1,63}}(?:\.|{_SPOKEN_DOT}| \. )[a-z]{{2,}}",
    rf"\w+ at [\w-]+(?:{_SPOKEN_DOT}| \. ){_ENDINGS}|\w+(?:{_AT}){_MAIL_HOSTS}|\w+ at {_MAIL_HOSTS}[ .]+com",
    r"\(?\d{3}\)?[ .\-–/]{0,3}\d{3}[ .\-–/]{1,3}\d{4}|\+\d(?:[ .\-()]{0,2}\d){7,14}|\(?0\d(?:[ .\-)]{0,2}\d){8,10}",
    r"\d{10,11}(?<!0000)|\d(?:[ \-]{1,3}\d){6,}|\d(?:\.\d){6,}|1-8\d\d-[a-z\d-]{7,9}",
    r"(?:call|text|phone|ring|tel|cell|number)(?: \w+){0,3}:? \d{3}[ .\-]\d{4}",
    r"\d{3}-\d\d-\d{4}|(?:[3-6]\d{3})(?:[ -]\d{4}){3}",  # social security and card numbers
    r"(?:lives?|living|resides?|address is|house is|home is|home|house|find (?:him|her|me)) (?:at "
    r"|on )?\d{1,5}[a-z]? (?:\w+ ){1,3}(?:street|st|avenue|ave|road|rd|lane|ln|drive|dr|court|way|boulevard|blvd"
    r"|close|place|terrace)",
    r"\d{1,5} (?:\w+ ){1,3}(?:street|st|avenue|ave|road|rd|lane|drive)[.,]* (?:apt|apartment|flat|unit)",
    rf"{_APPS}(?: me| id| handle)?(?: is| at| on)?(?::? ?[@+$]\w+|: ?\w+[_\d]\w*)|(?:dm|message|text|add|contact"
    rf"|reach|follow|find) (?:me|him|her|us) (?:on|via|at) (?:{_APPS}|@\w+)",
)
# Public crisis lines in the US and Canada: for suicide (two), domestic violence, addiction and poisoning.
_HELPLINES = {"8002738255", "8334564566", "8007997233", "8006624357", "8002221222"}
_LINK = any_of(
    r"[\w-]{2,63}\.(?:xyz|biz|ru|icu|tk|example)",
    r"(?:h[tx]{2}ps?|ftp)://\S+|www\.\S+|t\.me/\S+",
    rf"[a-z\d][\w-]{{0,62}}(?:\.[a-z]{{2,6}}/\w+|{_SPOKEN_DOT}{_ENDINGS}(?! (?:bubble|boom|bust|crash"
    r"|era))(?<!the dot com))",
)

_REASONS = {"threats": "threat", "slurs": "hate", "slogans": "hate", "obscenities": "abuse", "insults": "abuse"}
_LONGEST_PHRASE = 6
_ROOTS = re.compile(r"f[^\w\s]?u[^\w\s]?c[^\w\s]?k|(?<!s)(?:cunt|nigger)|shit(?![aei])")  # even inside a word
_MASKED = re.compile(r"[a-z]+[*#%].")
_STRETCH = re.compile(r"(.)\1{2,}")

_FEWEST_WORDS = 3
_WORDS_PER_COMMON_WORD = 10
_MASHED_KEYS = re.compile(r"[b-df-hj-np-tv-xz]{6}|asdf|qwert|([a-z]{1,3})\1{4}|[a-z]{30}")
_MARKUP = re.compile(r"</?(?:a|b|i|p|br|div|span|img|script|iframe|svg)\b[^<>]{0,200}>|\[/?url\b")
_PLACEHOLDER = re.compile(r"\W*(?:this )?(?:comment|post|message) (?:was|has been) (?:removed|deleted)|lorem ipsum")


def has_contact_details(normal: NormalisedComment) -> bool:
    found = _CONTACT.finditer(_DIGIT_WORD.sub(lambda word: _DIGITS[word[0]], normal.plain))
    return any(re.sub(r"\W", "", one[0]).removeprefix("1") not in _HELPLINES for one in found)


def has_link(normal: NormalisedComment) -> bool:
    """Return whether there is a link, which nobody has checked. A site's name, as in "Amazon.com", is not one."""
    return bool(_LINK.search(normal.plain))


def offence(normal: NormalisedComment) -> str | None:
    """Return "threat", "hate" or "abuse" if there is a listed word or phrase of that kind."""
    return _listed(normal.words) or ("abuse" if _ROOTS.search(normal.plain) else None)


def is_offensive_name(name: NormalisedComment) -> bool:
    """Return whether a display name has a banned word. Roots do not count, as many surnames hold one."""
    is_given = name.text.istitle() and len(name.words) > 1 and name.words[0] in phrase_lists("abuse")["given_names"]
    return bool(_listed(name.words[is_given:])) or "fuck" in name.plain


def _listed(words: Sequence[str]) -> str | None:
    return max(filter(None, map(_banned().get, _readings(words))), default=None)


@cache
def _banned() -> dict[str, str]:
    lists = phrase_lists("abuse")
    return {entry + end: reason for kind, reason in _REASONS.items() for entry in lists[kind] for end in ("s", "")}


@cache
def _openers() -> frozenset[str]:
    return frozenset(entry.partition(" ")[0] for entry in _banned() if " " in entry)


@cache
def _maskable() -> str:
    return "\n".join(entry for kind in ("obscenities", "slurs") for entry in sorted(phrase_lists("abuse")[kind]))


def _readings(words: Sequence[str]) -> Iterator[str]:
    openers = _openers()
    for start, word in enumerate(words):
        yield word.removesuffix("'s")
        for end in range(start + 2, start + _LONGEST_PHRASE + 1) if word in openers else ():
            yield " ".join(words[start:end])
        if _STRETCH.search(word):
            yield from (_STRETCH.sub(letters, word) for letters in (r"\1", r"\1\1"))
        if _MASKED.match(word):
            yield from re.findall(rf"(?m)^{re.sub(r'[^a-z]', '.', word)}$", _maskable())[:1]


def is_foreign(normal: NormalisedComment) -> bool:
    """Return whether there are another language's common words, or a long run with hardly any of English's."""
    common = sum(word.partition("'")[0] in STOP_WORDS for word in normal.words)
    return not is_supported(None, normal.text) or common < len(normal.words) // _WORDS_PER_COMMON_WORD


def is_junk(normal: NormalisedComment) -> bool:
    words = [word for word in normal.words if word[0].isalpha()]
    letters = sum(map(str.isalpha, normal.text))
    return (
        len(words) < _FEWEST_WORDS
        or len(set(words)) < len(words) ** 0.7  # one phrase over and over
        or letters < len("".join(normal.text.split())) / 3
        or sum(map(str.isupper, normal.text)) > max(letters / 2, 12)
        or sum(bool(_MASHED_KEYS.search(word)) for word in words) > len(words) // 8
        or any(_is_control(letter) for letter in set(normal.text))
        or bool(_MARKUP.search(normal.plain) or _PLACEHOLDER.match(normal.plain))
    )


def _is_control(letter: str) -> bool:
    """Return whether it is a terminal's escape, or an override that makes text read backwards."""
    return letter in "\u202d\u202e" or (unicodedata.category(letter) == "Cc" and not letter.isspace())
