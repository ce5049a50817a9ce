"""Text that says nothing, or nothing that the other checks can read."""

import re
import unicodedata

from socialtl.text.language import is_english
from socialtl.text.terms import STOP_WORDS
from socialtl.timeline.gate.wording import Wording

_FEWEST_WORDS = 3
_WORDS_PER_COMMON_WORD = 10
_MASHED_KEYS = re.compile(r"[b-df-hj-np-tv-xz]{6}|asdf|qwert|([a-z]{1,3})\1{4}|[a-z]{30}")
_MARKUP = re.compile(r"</?(?:a|b|i|p|br|div|span|img|script|iframe|svg)\b[^<>]{0,200}>|\[/?url\b")
_PLACEHOLDER = re.compile(r"\W*(?:this )?(?:comment|post|message) (?:was|has been) (?:removed|deleted)|lorem ipsum")


def is_foreign(wording: Wording) -> bool:
    """Another language's common words, or a long run with hardly any of English's."""
    common = sum(word.partition("'")[0] in STOP_WORDS for word in wording.words)
    return not is_english(wording.text) or common < len(wording.words) // _WORDS_PER_COMMON_WORD


def is_junk(wording: Wording) -> bool:
    words = [word for word in wording.words if word[0].isalpha()]
    letters = sum(map(str.isalpha, wording.text))
    return (
        len(words) < _FEWEST_WORDS
        or len(set(words)) < len(words) ** 0.7  # one phrase over and over
        or letters < len("".join(wording.text.split())) / 3
        or sum(map(str.isupper, wording.text)) > max(letters / 2, 12)
        or sum(bool(_MASHED_KEYS.search(word)) for word in words) > len(words) // 8
        or any(_is_control(letter) for letter in set(wording.text))
        or bool(_MARKUP.search(wording.plain) or _PLACEHOLDER.match(wording.plain))
    )


def _is_control(letter: str) -> bool:
    """Terminal escapes, and the overrides that make text read backwards."""
    return letter in "\u202d\u202e" or (unicodedata.category(letter) == "Cc" and not letter.isspace())
