"""The people, places and things in a parsed sentence, and the part that each plays in it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from socialtl.lang.en.lists import phrase_lists, word_list
from socialtl.lang.en.syntax.casing import is_common_word, is_known_name
from socialtl.lang.en.syntax.parsing import Parse, Token

_NAME_KINDS: dict[str, "EntityKind"] = {"PERSON": "person", "GPE": "place", "LOC": "place"}
_NAME_KINDS |= dict.fromkeys(("ORG", "FAC", "EVENT", "PRODUCT", "LAW"), "name")
_QUANTITIES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "CARDINAL", "ORDINAL"})
_NOUNS = ("NOUN", "PROPN")
_AT = ("in", "at", "across", "into", "on", "with", "against")
_PARTS = ("compound", "poss", "nmod", "amod", "appos", "conj", "nummod")  # of a larger noun phrase
# Nouns that say nothing of what a story is about.
_VAGUE = frozenset(word_list("entities.vague"))
_MESSENGERS = frozenset(word_list("entities.messengers"))  # in the story, but never part of it
_HONORIFICS = frozenset(word_list("entities.honorifics"))
# Words that add nothing to the name before them, and those that are no name without it.
_TAILS = frozenset(word_list("entities.tails"))
_BODIES = frozenset(word_list("entities.bodies"))
_SAME_NAMES = {tuple(one.split()): tuple(name.split()) for name, rest in phrase_lists("names").items() for one in rest}
_WORD = re.compile(r"[^\W_]+")
_LONGEST_NAME = 6

EntityKind = Literal["person", "place", "name", "thing"]
# The main clause's subject; what that belongs to; who says so; an object, or the subject of what is said; where or
# with whom the main clause takes place; any other mention; who reports it; part of a person's title.
Role = Literal["actor", "owner", "speaker", "object", "scene", "setting", "outlet", "title"]


@dataclass(frozen=True, slots=True)
class Entity:
    name: str  # as written
    words: tuple[str, ...]  # in lower case, and in the singular unless it is a name
    kind: EntityKind
    role: Role = field(default="setting", compare=False)

    @property
    def initials(self) -> str | None:
        letters = "".join(word[0] for word in self.name.split() if word[0].isupper()).lower()
        return letters if self.kind in ("name", "place") and len(letters) > 1 else None

    @property
    def grams(self) -> tuple[str, ...]:
        """Its runs of one to three words. Initials count as one, which links "W.H.O." to the name in full."""
        words = self.words
        runs = [" ".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words) - size + 1)]
        return (*runs, self.initials) if self.initials else tuple(runs)


def entities_in(tokens: Parse) -> dict[int, Entity]:
    """Return names and noun phrases in the order of the text, each under the place of every token in it."""
    found: dict[int, Entity] = {}
    for start, token in enumerate(tokens):
        if token.opens_entity and token.entity in _NAME_KINDS:
            end = start + 1
            while end < len(tokens) and tokens[end].entity and not tokens[end].opens_entity:
                end += 1
            _add(found, tokens, start, end, _NAME_KINDS[token.entity])
    for place, token in enumerate(tokens):  # the parser takes the name that opens "Trump signs bill" for a common word
        if place in found or token.entity or token.pos == "ADJ" or not is_known_name(token.text):
            continue
        if _is_alone(tokens, place):
            end = place + 1
            while end < len(tokens) and tokens[end - 1].relation == "compound" and _is_untagged_name(tokens[end]):
                end += 1
            _add(found, tokens, place, end, "name")
    for head in reversed(range(len(tokens))):
        token = tokens[head]
        if head in found or token.pos not in _NOUNS or token.entity in _QUANTITIES:
            continue
        start = head
        while start and head - start < 2 and start - 1 not in found and _modifies(tokens, start - 1, head):
            start -= 1
        if start < head or token.lemma not in _VAGUE:
            proper = token.pos == "PROPN" and token.text[0].isupper() and token.relation != "compound"
            _add(found, tokens, start, head + 1, "name" if proper and token.entity != "NORP" else "thing")
    return dict(sorted(found.items()))


def _is_untagged_name(token: Token) -> bool:
    return token.pos == "PROPN" and token.text.istitle() and not token.entity


def _is_alone(tokens: Parse, place: int) -> bool:
    neighbours = (*tokens[max(place - 1, 0) : place], *tokens[place + 1 : place + 2])
    return not any(one.pos == "PROPN" and not is_common_word(one.text) for one in neighbours)


def _modifies(tokens: Parse, place: int, head: int) -> bool:
    token = tokens[place]
    return token.relation == "compound" and token.pos in _NOUNS and place < token.head <= head


def _is_joining_hyphen(tokens: Parse, place: int) -> bool:
    left, hyphen, right = tokens[place - 1 : place + 2]
    return hyphen.text == "-" and left.start + len(left.text) + 1 == right.start


def _add(found: dict[int, Entity], tokens: Parse, start: int, end: int, kind: EntityKind) -> None:
    while start > 1 and _is_joining_hyphen(tokens, start - 1):
        start -= 2
    while end < len(tokens) - 1 and _is_joining_hyphen(tokens, end) and tokens[end + 1].pos not in ("VERB", "ADJ"):
        end += 2
    if start > 1 and tokens[start - 1].text in ("'s", "’s", "'", "’") and tokens[start].text in _BODIES:
        start -= 1
        while start and tokens[start - 1].text.istitle() and tokens[start - 1].pos in _NOUNS:
            start -= 1
    if start and tokens[start - 1].lemma.rstrip(".") in _HONORIFICS:
        kind = "person"
    elif end - start > 1 and tokens[start].lemma.rstrip(".") in _HONORIFICS:
        start, kind = start + 1, "person"
    places = list(range(start, end))
    while places and tokens[places[0]].pos in ("DET", "PUNCT", "SPACE", "ADP"):
        del places[0]
    while places and tokens[places[-1]].pos in ("PART", "PUNCT", "SPACE", "ADP", "CCONJ"):
        del places[-1]
    name = ""
    for place in places:
        spaced = name and tokens[place].start > tokens[place - 1].start + len(tokens[place - 1].text)
        name += " " * bool(spaced) + tokens[place].text
    name = " ".join(name.split())
    spelling = " ".join(tokens[place].lemma for place in places) if kind == "thing" else name.lower()
    words = _plain_form(tuple(_WORD.findall(spelling.replace(".", ""))), kind)
    is_name = len(name) > 1 and any(letter.isalpha() for letter in name)
    if is_name and 0 < len(words) <= _LONGEST_NAME and _MESSENGERS.isdisjoint(words):
        role = _role(tokens, places, kind == "place")
        is_first = all(one.pos == "DET" for one in tokens[: places[0]])  # a parse that makes it a setting is wrong
        found.update(
            dict.fromkeys(
                range(start, end), Entity(name, words, kind, "owner" if is_first and role == "setting" else role)
            )
        )


def _role(tokens: Parse, places: list[int], is_place: bool) -> Role:
    place, is_owner = next((at for at in places if tokens[at].head not in places), places[-1]), False
    while (token := tokens[place]).head != place and (token.relation in _PARTS or _is_of_phrase(tokens, place)):
        is_owner |= token.relation not in ("appos", "conj", "nummod")
        place = token.head
        is_part = token.relation not in ("appos", "conj", "poss") and tokens[places[-1]].entity != "PERSON"
        if is_part and place not in places and _describes_a_person(tokens, place):
            return "title"
    head = tokens[token.head]
    clauses = [at for at, one in enumerate(tokens) if one.relation == "ccomp" and one.head == token.head]
    if token.relation in ("nsubj", "nsubjpass", "ROOT") or head.relation == "agent":
        if head.lemma == "quote" or (head.lemma == "report" and clauses):
            return "outlet"
        if clauses and clauses[0] < place:
            return "speaker"
        is_main = head.relation == "agent" or _is_main(tokens, token.head)
        if is_main:
            return "owner" if is_owner else "actor"
        return "object" if _is_told(tokens, token.head) and not is_owner else "setting"
    if token.relation in ("dobj", "dative", "attr"):
        if head.lemma == "tell":
            return "outlet"
        return "object" if _is_told(tokens, token.head) and not (is_owner and is_place) else "setting"
    governor = tokens[head.head].head if tokens[head.head].pos == "NOUN" else head.head
    is_scene = token.relation == "pobj" and head.lemma in _AT and _is_main(tokens, governor)
    return "scene" if is_scene else "setting"


def _describes_a_person(tokens: Parse, noun: int) -> bool:
    """Return whether a noun stands beside a person's name, as "head" does in "Jo Kerr, the head of the IMF"."""
    beside = [one for one in tokens if one.head == noun and one.relation == "appos"]
    beside += [tokens[tokens[noun].head]] if tokens[noun].relation in ("appos", "compound", "nmod") else []
    return any(one.entity == "PERSON" for one in (tokens[noun], *beside))


def _is_told(tokens: Parse, verb: int) -> bool:
    """Return whether a clause is the main one, or what that says, promises or goes on with."""
    while tokens[verb].relation in ("ccomp", "xcomp", "conj"):
        verb = tokens[verb].head
    return tokens[verb].relation == "ROOT"


def _is_main(tokens: Parse, verb: int) -> bool:
    """Return whether a clause has the news. In "the dam failed, police said" the first one has."""
    return tokens[verb].relation == "ROOT" or (tokens[verb].relation == "ccomp" and verb < tokens[verb].head)


def _is_of_phrase(tokens: Parse, place: int) -> bool:
    token = tokens[place]
    preposition = tokens[token.head] if token.relation == "pobj" else token
    return preposition.relation == "prep" and preposition.lemma == "of"


def _plain_form(words: tuple[str, ...], kind: EntityKind) -> tuple[str, ...]:
    """Return one spelling for "Covid-19" and "the coronavirus outbreak", and a person without a middle initial."""
    while len(words) > 1 and words[-1] in _TAILS:
        words = words[:-1]
    if kind == "person" and len(words) > 2:
        words = (words[0], *(word for word in words[1:-1] if len(word) > 1), words[-1])
    return _SAME_NAMES.get(words, words)
