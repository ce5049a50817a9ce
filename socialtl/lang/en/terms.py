"""Reduces English text to its stemmed content words, and tells English from other languages."""

import re
import sys
from collections.abc import Iterable
from itertools import chain

import Stemmer

from socialtl.text.caches import remembered
from socialtl.text.phrases import Terms, normalised

STOP_WORDS = frozenset(
    """a about above across after again against ago all almost along already also although always am among an and
    another any anyone anything are aren around as at be because been before being below between both but by can cannot
    could couldn d did didn do does doesn doing don down during each either else even ever every everyone everything few
    for from further get gets getting got had hadn has hasn have haven having he her here hers herself him himself his
    how however i if in into is isn it its itself just least less ll m many may me might more most mr mrs ms much must
    my myself neither never no nor not nothing now of off often on once one only onto or other others our ours ourselves
    out over own per perhaps quite rather re really s said same say saying says shall she should shouldn since so some
    someone something still such t than that the their theirs them themselves then there these they this those though
    through thus to too toward towards under until up upon us ve very via was wasn we were weren what whatever when
    where whether which while who whom whose why will with within without would wouldn yet you your yours
    yourself""".split()
)
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,4}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NEGATED = re.compile(r"\bwon['’]t")
_LONGEST_TERM = 40
_STEMMER = Stemmer.Stemmer("english", 0)


_SAMPLE_CHARACTERS = 1_500
_LETTERS = re.compile(r"[^\W\d_]+")
_LAST_LATIN_LETTER = "\u024f"
_ENGLISH = frozenset(
    """the of and to is that for with was were are has have had it its on at by from as be been this will would not he
    she they his her their who said says after over but or how why what new""".split()
)
# Function words of the larger languages in Latin script. A few turn up in names, so one alone proves nothing.
_FOREIGN = frozenset(
    """el la los las del que por para con una un y en es se su al lo le les des du et est dans pour sur qui au aux une
    pas ont été der die das und ist nicht mit von den dem ein eine für auf im zu sich wird nach bei il di che della per
    gli nel sono è dei alla da não uma os em dos na ao foi de het een van op niet zijn voor och att på är av og ikke er
    til się nie w z jest że ve bir bu için ile yang dan untuk dengan și în cu pe ja ei của và""".split()
)


@remembered
def _terms_of_token(token: str) -> Terms:
    plain = token if token.isascii() else _ACCENTS.sub("", normalised("NFKD", token))
    if not plain.isalpha():
        plain = _NEGATED.sub("", _INITIALS.sub(lambda found: found[0].replace(".", "") + " ", plain))
    words = ("usa" if word == "US" else word.lower().replace(",", "") for word in _WORD.findall(plain))
    kept = (word for word in words if word not in STOP_WORDS and len(word) <= _LONGEST_TERM)
    return tuple(sys.intern(_STEMMER.stemWord(word)) for word in kept)


def terms_of(text: str) -> Terms:
    """The stemmed content words, in order."""
    return terms_of_tokens(text.split())


def terms_of_tokens(tokens: Iterable[str]) -> Terms:
    """The same, for a text that is already split at white space."""
    return tuple(chain.from_iterable(map(_terms_of_token, tokens)))


def is_english(text: str) -> bool:
    words = _LETTERS.findall(text[:_SAMPLE_CHARACTERS])
    if not text.isascii() and 2 * sum(len(word) for word in words if word[0] > _LAST_LATIN_LETTER) > sum(
        map(len, words)
    ):
        return False
    # Capitalised ones are mostly names: Los Angeles, Al Gore.
    foreign = [word for word in words if word in _FOREIGN]
    return len(set(foreign)) < 2 or len(foreign) <= 2 * sum(word.lower() in _ENGLISH for word in words)
