"""The terms that scoring, tracking and similarity work on, and how English is told from other languages."""

import re

from socialtl.lang.en import stable_terms
from socialtl.lang.en.lists import word_list

# A better stemmer or stop list takes the place of these. Sentence ids keep to the stable ones.
STOP_WORDS, terms_of, terms_of_tokens = stable_terms.STOP_WORDS, stable_terms.terms_of, stable_terms.terms_of_tokens
_SAMPLE_CHARACTERS = 1_500
_LETTERS = re.compile(r"[^\W\d_]+")
_LAST_LATIN_LETTER = "\u024f"
_ENGLISH = frozenset(word_list("terms.english"))
# Function words of the larger languages in Latin script. A few turn up in names, so one alone proves nothing.
_FOREIGN = frozenset(word_list("terms.foreign"))
_PARTICLES = re.compile(
    rf"(?:^| )(?:(?:{'|'.join(word_list('terms.name_particles'))}) ){{2,3}}(?=[A-Z])"
)  # von der Leyen


def terms_in(name: str) -> tuple[str, ...]:
    """Return the terms of a list in `words.toml`."""
    return terms_of(" ".join(word_list(name)))


def is_supported(stated: str | None, text: str) -> bool:
    """Trust the language that a record states. Otherwise take its text for English until that shows otherwise."""
    code = re.split("[-_ ]", (stated or "").strip().lower())[0]
    return _is_english(text) if code in ("", "und") else code in ("en", "eng", "english")


def _is_english(text: str) -> bool:
    words = _LETTERS.findall(_PARTICLES.sub(" ", text[:_SAMPLE_CHARACTERS]))
    non_latin = 0 if text.isascii() else sum(len(word) for word in words if word[0] > _LAST_LATIN_LETTER)
    if 2 * non_latin > sum(map(len, words)):
        return False
    # Capitalised ones are mostly names: Los Angeles, Al Gore.
    foreign = [word for word in words if word in _FOREIGN]
    return len(set(foreign)) < 2 or len(foreign) <= 2 * sum(word.lower() in _ENGLISH for word in words)
