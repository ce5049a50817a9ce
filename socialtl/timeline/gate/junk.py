"""Text that says nothing, or nothing that the other checks can read."""

import re
import unicodedata

from socialtl.lexicons import lexicon
from socialtl.timeline.gate.wording import Wording

_FEWEST_WORDS = 3
_MASHED_KEYS = re.compile(r"[b-df-hj-np-tv-xz]{7}|asdf|qwert|([a-z]{1,3})\1{4}|[a-z]{30}|lorem ipsum")
_MARKUP = re.compile(r"</?(?:a|b|i|p|br|div|span|img|script|iframe|svg)\b[^<>]{0,200}>|\[/?url\b")
_PLACEHOLDER = re.compile(r"\W*(?:this )?(?:comment|post|message) (?:was|has been) (?:removed|deleted)")


def is_foreign(wording: Wording) -> bool:
    letters = [letter for letter in wording.text if letter.isalpha()]
    other_script = sum(not letter.isascii() and "LATIN" not in unicodedata.name(letter, "") for letter in letters)
    lists = lexicon("languages")
    english, foreign = (sum(word in lists[name] for word in wording.words) for name in ("english", "foreign"))
    has_no_grammar = not english and len(wording.words) >= 12
    return other_script > len(letters) / 4 or foreign > max(english, 1) or has_no_grammar


def is_junk(wording: Wording) -> bool:
    words = [word for word in wording.words if word[0].isalpha()]
    letters = sum(map(str.isalpha, wording.text))
    return (
        len(words) < _FEWEST_WORDS
        or len(set(words)) < len(words) ** 0.7  # one phrase over and over
        or letters < len("".join(wording.text.split())) / 2
        or sum(map(str.isupper, wording.text)) > max(letters / 2, 12)
        or sum(1 for _ in _MASHED_KEYS.finditer(wording.plain)) > len(words) // 20
        or any(_is_control(letter) for letter in set(wording.text))
        or bool(_MARKUP.search(wording.plain) or _PLACEHOLDER.match(wording.plain))
    )


def _is_control(letter: str) -> bool:
    """Terminal escapes, and the overrides that make text read backwards."""
    return letter in "\u202d\u202e" or (unicodedata.category(letter) == "Cc" and not letter.isspace())
