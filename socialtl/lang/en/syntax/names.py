"""The names in a sentence, in a form that is the same for every spelling and abbreviation of one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from socialtl.lang.en.lists import phrase_lists, word_list
from socialtl.lang.en.syntax.casing import is_common_word, is_known_name
from socialtl.lang.en.syntax.entities import Entity, EntityKind, Role, entities_in
from socialtl.lang.en.syntax.parsing import Parser
from socialtl.text.phrases import folded, phrase_pattern

_WORD = re.compile(r"[^\W_]+")
_SAME_NAMES = {one: name for name, rest in phrase_lists("names").items() for one in rest}
_LISTED = {*_SAME_NAMES, *_SAME_NAMES.values()}
_PARTICLES = frozenset(word_list("entities.particles"))
_HONORIFICS = frozenset(word_list("entities.honorifics"))
_COMPANY_FORMS = frozenset(word_list("entities.company_forms"))
_NO_NAMES = frozenset(word_list("entities.no_names"))
_TRIMMED = re.compile(r"^(?:pro|anti|ex)-|^\w+day (?=[A-Z])| (?:yesterday|today|tonight|last \w+)$")
_NO_NAME = re.compile(r"\d|^[a-z]+(?: |$)|^[A-Z.]{2,}-")  # "Covid-19", "former Iraq", "US-China"
_FEMALE_TITLE = r"\b(?:Mrs|Ms|Miss|Lady)\.? "
_INITIALS, _SHORTEST_VARIABLE = 3, 5  # letters
# What differs between romanisations of one name.
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"^(?:g(?=.{5})|q)h?|(?<=.)q", "k"),
        (r"(?<=[dgk])h|(?<=[aeiou])h$", ""),
        (r"(.)\1+", r"\1"),
        (r"y(?![aeiou])", "i"),
        (r"^([^aeiou]*[aeiou])(.*?)([aeiou]*)$", lambda word: word[1] + re.sub("[aeiou]", "", word[2]) + word[3]),
        (r"^([^aeiou])[ei](?=[^aeiou]{3})", r"\1a"),
        (r"e", "a"),
        (r"o", "u"),
        (r"(.)\1+", r"\1"),
    )
]


@dataclass(frozen=True, slots=True)
class Name:
    """A person, body or place. Two names may be one if they have one `key`, and no two different `detail`s."""

    text: str
    kind: EntityKind
    role: Role
    key: str  # a surname, a long name's initials, or else all its words
    whole: str  # all its words, in any order
    detail: str = ""  # a given name, or the words behind the initials
    short: str = ""  # the key of an acronym, a first word or a middle name that it may go by

    @property
    def is_full(self) -> bool:
        return " " in self.text

    @property
    def has_given_name(self) -> bool:
        """Whether it is built like a person's, which the parser does not always see."""
        return self.detail not in ("", self.whole)

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be no name: one common word, such as "Police", or one unknown word with a small part."""
        if self.is_full or self.text.isupper():
            return False
        return is_common_word(self.text) or not (self.role == "actor" or is_known_name(self.text))

    @classmethod
    def of(cls, text: str, kind: EntityKind, role: Role = "actor") -> "Name | None":
        """Return None if the words name nothing in particular, as with a date."""
        text = _TRIMMED.sub("", text)
        written = " ".join(_WORD.findall(re.sub(r"[.'`]", "", folded(text))))
        words = [word for word in _SAME_NAMES.get(written, written).split() if word not in _PARTICLES]
        while len(words) > 2 and words[0] in _HONORIFICS:
            words, kind = words[1:], "person"
        while len(words) > 1 and words[-1] in _COMPANY_FORMS:
            words.pop()
        acronym = "".join(word[0] for word in words)
        if len(words) > 2 and words[0] in ("us", "uk"):
            acronym = words.pop(0) + acronym[1:]
        if _NO_NAMES.issuperset(words) or _NO_NAME.search(text):
            return None
        sounds = list(map(_sound, words))
        whole = " ".join(sorted(sounds))
        if written in _LISTED:  # whatever the parser takes "U.N." or "N.Y.C." for
            return cls(text, kind, role, whole, whole)
        is_personal = kind == "name" and len(words) == 2 and not any(map(is_common_word, text.split()))  # by its looks
        if len(words) == 1 or kind == "person" or is_personal:
            surname = len(_WORD.findall(text.split()[-1])) if "-" in text and len(words) > 2 else 1
            middle = sounds[-2] if len(words) > surname + 1 and len(words[-2]) > 1 else ""
            given = sounds[0] * (len(words) > surname)
            return cls(text, kind, role, sounds[-1], whole, given, sounds[0] if is_personal else middle)
        if len(words) < _INITIALS:
            return cls(text, kind, role, whole, whole, short=sounds[0] if kind == "name" or " of " in text else "")
        return cls(text, kind, role, "".join(word[0] for word in words[:_INITIALS]), whole, whole, _sound(acronym))

    def may_be(self, full: "Name") -> bool:
        """Return whether this could be short for the other."""
        return not self.is_full and full.is_full and self.key in (full.key, full.short)


def names_among(entities: Iterable[Entity]) -> list[Name]:
    found = (Name.of(one.name, one.kind, one.role) for one in entities if one.kind != "thing")
    return [name for name in found if name]


def in_full(name: Name, sentence: str, passages: Iterable[str], parser: Parser) -> tuple[Name, str] | None:
    """Return the name as its article introduces it, and the passage that does. The passages end with the sentence.

    A name that is first used bare is too well known to be that of someone who comes in later.
    """
    is_acronym = name.text.isupper()
    letters = r"[a-z]+ (?:[a-z]+ )?".join(_WORD.findall(name.text.replace(".", ""))[0][:_INITIALS])
    pattern = re.compile(letters) if is_acronym else phrase_pattern(name.text)
    holding = list(filter(pattern.search, passages))
    is_hers = re.search(_FEMALE_TITLE + re.escape(name.text), sentence)
    beside = re.compile(rf"[A-Z][\w.'’-]* (?:\w\w-)?{re.escape(name.text)}|{re.escape(name.text)} (?:of )?[A-Z]")
    for passage in reversed(holding) if is_hers else holding[:1]:
        if is_acronym or beside.search(passage):
            for full in names_among(dict.fromkeys(entities_in(parser.parse(passage)).values())):
                if name.may_be(full):
                    return replace(full, role=name.role), passage
    return None


def _sound(word: str) -> str:
    for pattern, plain in _SPELLINGS if len(word) >= _SHORTEST_VARIABLE else ():
        word = pattern.sub(plain, word)
    return word
