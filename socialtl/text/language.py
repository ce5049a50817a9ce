"""Whether an article is in English, the one language that the scorers and the parser know."""

import re

from socialtl.records.items import Article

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


def is_covered(article: Article) -> bool:
    """Trust `language` if it is given. Otherwise, English until the text shows that it is not."""
    if article.language and (code := re.split("[-_ ]", article.language.strip().lower())[0]) not in ("", "und"):
        return code in ("en", "eng", "english")
    return is_english(f"{article.title or ''} {(article.text or '')[:_SAMPLE_CHARACTERS]}")


def is_english(text: str) -> bool:
    words = _LETTERS.findall(text[:_SAMPLE_CHARACTERS])
    if not text.isascii() and 2 * sum(len(word) for word in words if word[0] > _LAST_LATIN_LETTER) > sum(
        map(len, words)
    ):
        return False
    # Capitalised ones are mostly names: Los Angeles, Al Gore.
    foreign = [word for word in words if word in _FOREIGN]
    return len(set(foreign)) < 2 or len(foreign) <= 2 * sum(word.lower() in _ENGLISH for word in words)
