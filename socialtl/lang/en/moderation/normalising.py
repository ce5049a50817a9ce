"""A comment's text in the forms that the checks read, with the usual disguises taken off."""

import re
import unicodedata
from dataclasses import dataclass

from socialtl.text.phrases import normalised

_LOOKALIKES = str.maketrans("аеорсухіѕјкαεικνορτυАВЕКМНОРСТХ’‘`", "aeopcyxisjkaeikvoptuABEKMHOPCTX'''")
_LEET = str.maketrans("013457@$!", "oieastasi")
_SPELLED_OUT = re.compile(r"(?<![\w'])[a-z]([ .\-_*])(?:[a-z]\1)+[a-z](?![\w'])")
_TOKEN = re.compile(r"[\w@$]+(?:['!*#%]+[\w@$]+)*\*{0,9}")
_LEET_WORD = re.compile(r"1?[a-z]+[013457@$!]+[a-z$].*|[$5][a-z]{3,}|[a-z]{3,}[03]")
_NAME_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|_|(?<=[a-z])\d+$")


@dataclass(frozen=True, slots=True)
class NormalisedComment:
    text: str  # as written
    plain: str  # undisguised, in lower case
    words: tuple[str, ...]  # with "1d10t" and "i d i o t" read as words

    @classmethod
    def of(cls, text: str) -> "NormalisedComment":
        plain = undisguised(text).lower()
        joined = _SPELLED_OUT.sub(lambda match: match[0].replace(match[1], ""), plain).replace("_", " ")
        return cls(text, plain, tuple(map(_read, _TOKEN.findall(joined))))

    @classmethod
    def of_name(cls, name: str) -> "NormalisedComment":
        """Normalise a display name, whose words may be run together as in "BigJim_77"."""
        return cls.of(_NAME_JOINT.sub(" ", name))


def undisguised(text: str) -> str:
    """Return the text without accents, invisible characters or look-alike letters."""
    if text.isascii():
        return text
    letters = normalised("NFKD", text).translate(_LOOKALIKES)
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def _read(token: str) -> str:
    return token.translate(_LEET) if _LEET_WORD.fullmatch(token) else token


def any_of(*patterns: str) -> re.Pattern[str]:
    """Return one pattern for several, each starting and ending at the edge of a word."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")
