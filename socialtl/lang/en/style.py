"""Marks of style in English comments and sentences, which the scorers take as features."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from socialtl.lang.en.dating import MONTH_TERMS, WEEKDAY_TERMS
from socialtl.lang.en.lists import valences
from socialtl.lang.en.splitting import CLOSERS, TITLES
from socialtl.lang.en.terms import STOP_WORDS, terms_in
from socialtl.text.caches import remembered

LISTED_COUNTS = ("connectives", "hedges", "first_person", "we", "second_person", "experience", "meta", "rude")
COUNTS = (
    *("words", "sentences", "paragraphs", "names", "syllables", "complex", "capitalised", "shouted", "numbers", "urls"),
    *("questions", "exclamations", "ellipses", "quotes", "asides", "past", *LISTED_COUNTS[:-1]),
    *("positive", "negative", "neutral", "sentiment", "rude"),
)
_ONE = {name: 1 << 16 * place for place, name in enumerate(COUNTS)}
_BYTES = 2 * len(COUNTS)
_LONGEST_WORD = 30
_PUNCTUATION = string.punctuation + "“”‘’…—–"
_ENDINGS = {"?": "questions", "!": "exclamations", "…": "ellipses"}
_ABBREVIATED = TITLES | {"u.s"}
_SYLLABLE = re.compile(r"[aeiouy]+(?!(?<=[^l]e)[sd]?$)")
# A run of capitalised words inside a sentence. Parsing every comment for its entities would take 200 times as long.
_NAME = re.compile(r" [A-Z](?<=[a-z,] .)[A-Za-z]+(?: [A-Z][A-Za-z]+)*")

_DEFINITE = re.compile(r"The [a-z]+ (?:[a-z]|\()")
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

# Words that say nothing of what a subject is about.
UNTELLING_TERMS = WEEKDAY_TERMS.union(MONTH_TERMS, terms_in("style.untelling_terms"))
# What readers speak of when they answer news, and do not when they speak of their dinner.
REACTIONS = frozenset(terms_in("style.reactions"))


class StyleCounter:
    """Counts a comment's `COUNTS` in one pass. `lists` has the words for each of `LISTED_COUNTS`.

    A token's counts are the 16-bit fields of one integer, so adding up a text's integers adds up every field at once.
    No field can overflow: a token adds at most its length, and a comment has under 65,536 characters.
    """

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self._count_token = remembered(self._count_new_token)
        self._listed: Counter[str] = Counter()
        for word, valence in valences().items():
            polarity = "neutral" if abs(valence) < 1 else "positive" if valence > 0 else "negative"
            self._listed[word] = _ONE["sentiment"] + _ONE[polarity]
        for name, words in lists.items():
            self._listed.update(dict.fromkeys(words, _ONE[name]))

    def count(self, text: str, tokens: Sequence[str]) -> bytes:
        """Return the packed counts. `tokens` is the text split at white space."""
        total = sum(map(self._count_token, tokens))
        total += len(_NAME.findall(text)) * _ONE["names"] + text.strip().count("\n\n") * _ONE["paragraphs"]
        return total.to_bytes(_BYTES, "little")

    def _count_new_token(self, token: str) -> int:
        word = token.strip(_PUNCTUATION)
        return _count_word(word, self._listed) if word == token else self._count_token(word) + _count_marks(token)


def _count_marks(token: str) -> int:
    """Count the punctuation around a word."""
    counts = _ONE["quotes"] * (token[0] in '"“') + _ONE["asides"] * (token[0] in "(—–-")
    bare = token.rstrip(CLOSERS)
    ending = "…" if bare.endswith("..") else bare[-1:]
    if ending in _ENDINGS:
        return counts + _ONE[_ENDINGS[ending]] + _ONE["sentences"]
    return counts + _ONE["sentences"] * (ending == "." and bare[:-1].lower() not in _ABBREVIATED)


def _count_word(word: str, listed: Counter[str]) -> int:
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
    return sum([_ONE[name] for name, holds in found if holds], syllables * _ONE["syllables"] + listed[plain])


def leans_on_its_page(text: str) -> bool:
    opening = text[:_OPENING_CHARACTERS].lstrip().lower()
    return bool(_ANSWERS_SOMEONE.match(opening) or _ABOUT_THE_PAGE.search(opening))


def reports_speech(text: str) -> bool:
    return " said" in text or " says" in text


def opens_definitely(text: str) -> bool:
    """Return whether the sentence opens as "The company said" does, with a noun that it takes for known."""
    return bool(_DEFINITE.match(text))
