"""What can be counted in a comment's text, in one pass. Every comment goes through here, so it is built for speed.

A token's counts are the 16-bit fields of one integer. Adding up the integers of a text adds up every field at once.
No field can overflow: a token adds at most its length, and a comment has under 65,536 characters.
"""

import re
import string
from collections.abc import Sequence
from functools import cache

from socialtl.lang.en.lists import lexicon, valences
from socialtl.lang.en.terms import STOP_WORDS, terms_of
from socialtl.text.caches import remembered

COUNTS = (
    *("words", "sentences", "paragraphs", "names", "syllables", "complex", "capitalised", "shouted", "numbers", "urls"),
    *("questions", "exclamations", "ellipses", "quotes", "asides", "past"),
    *("connectives", "hedges", "first_person", "we", "second_person", "experience", "meta"),
    *("positive", "negative", "neutral", "sentiment", "rude"),
)
_ONE = {name: 1 << 16 * place for place, name in enumerate(COUNTS)}
_BYTES = 2 * len(COUNTS)
_LONGEST_WORD = 30
_CLOSERS = "\"'”’)]"
_PUNCTUATION = string.punctuation + "“”‘’…—–"
_ENDINGS = {"?": "questions", "!": "exclamations", "…": "ellipses"}
_TITLES = frozenset({"Mr.", "Mrs.", "Ms.", "Dr.", "Gov.", "Sen.", "Rep.", "St.", "vs.", "U.S.", "e.g.", "i.e."})
_SYLLABLE = re.compile(r"[aeiouy]+(?!(?<=[^l]e)[sd]?$)")
# A run of capitalised words inside a sentence. Parsing every comment for its entities would take 200 times as long.
_NAME = re.compile(r" [A-Z](?<=[a-z,] .)[A-Za-z]+(?: [A-Z][A-Za-z]+)*")


_OPENING_CHARACTERS = 90
_ANSWERS_SOMEONE = re.compile(
    r"[\"“>@]|(?:i (?:\w+ )?|don['’]t )?(?:dis)?agreed?\b|(?:yes|no|nope|exactly|true|correct|wrong|indeed|amen)[,.!]"
    r"|(?:you|he|she|they|but|and|also|re|ditto|well said|good point|thank you|thanks|the following|in reply)\b"
    r"|to \w+(?: \w+)?(?::| who (?:writes|wrote|said|says))|th\w+(?:['’]s| is| are) (?:\w+ )?(?:true|right)"
    r"|(?:\w+,? ){1,2}(?:article|piece|column|essay|reporting)\b"
)
_ABOUT_THE_PAGE = re.compile(
    r"th(?:is|e|ese) (?:\w+ )?(?:article|piece|column|op-ed|editorial|author|writer|headline|comment|photo)|this story"
)

# What readers speak of when they answer news, and do not when they speak of their dinner.
REACTIONS = frozenset(
    terms_of(
        """victims families survivors residents neighbours neighbors community tragedy tragic heartbroken heartbreaking
        condolences prayers donate volunteers crews rescue firefighters police nurses doctors hospital emergency safe
        safety danger warned damage injured smoke evacuated shelter homeless insurance compensation rebuild repairs
        government council mayor minister officials authorities politicians election vote taxes taxpayers budget
        regulators inspection inquiry investigation accountable responsible blame negligence resign justice judge
        prison law jobs workers wages salaries livelihood afford"""
    )
)


def count_text(text: str, tokens: Sequence[str]) -> bytes:
    """The text's `COUNTS`, packed. `tokens` is the text split at white space."""
    total = sum(map(_counts_of_token, tokens))
    total += len(_NAME.findall(text)) * _ONE["names"] + text.strip().count("\n\n") * _ONE["paragraphs"]
    return total.to_bytes(_BYTES, "little")


@remembered
def _counts_of_token(token: str) -> int:
    word = token.strip(_PUNCTUATION)
    return _count_word(word) if word == token else _counts_of_token(word) + _count_marks(token)


def _count_marks(token: str) -> int:
    """The punctuation around a word."""
    counts = _ONE["quotes"] * (token[0] in '"“') + _ONE["asides"] * (token[0] in "(—–-")
    bare = token.rstrip(_CLOSERS)
    ending = "…" if bare.endswith("..") else bare[-1:]
    if ending in _ENDINGS:
        return counts + _ONE[_ENDINGS[ending]] + _ONE["sentences"]
    return counts + _ONE["sentences"] * (ending == "." and bare not in _TITLES)


def _count_word(word: str) -> int:
    if not word:
        return 0
    plain = word.lower().replace("’", "'")
    if "://" in plain or plain.startswith("www."):
        return _ONE["urls"]
    syllables = len(_SYLLABLE.findall(plain[:_LONGEST_WORD])) or 1
    found = (
        ("words", True),
        ("complex", syllables >= 3),
        ("capitalised", word[0].isupper() and plain.partition("'")[0] not in STOP_WORDS),
        ("shouted", len(word) > 3 and word.isupper()),
        ("numbers", word[0].isdigit()),
        ("past", plain.endswith("ed") or plain in ("was", "were", "had")),
    )
    return sum([_ONE[name] for name, holds in found if holds], syllables * _ONE["syllables"] + _listed().get(plain, 0))


@cache
def _listed() -> dict[str, int]:
    """What each word of the lexicons adds."""
    counts = {
        word: _ONE["sentiment"] + _ONE["neutral" if abs(valence) < 1 else "positive" if valence > 0 else "negative"]
        for word, valence in valences().items()
    }
    rude = frozenset().union(*(lexicon("abuse")[kind] for kind in ("slurs", "obscenities", "insults", "scorn")))
    for name, words in (lexicon("style") | {"rude": rude | {word + "s" for word in rude}}).items():
        for word in words:
            counts[word] = counts.get(word, 0) + _ONE[name]
    return counts


def leans_on_its_page(text: str) -> bool:
    opening = text[:_OPENING_CHARACTERS].lstrip().lower()
    return bool(_ANSWERS_SOMEONE.match(opening) or _ABOUT_THE_PAGE.search(opening))
