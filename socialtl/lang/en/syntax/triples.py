"""(entity, relation, entity) triples from the dependency parse, in place of the paper's OLLIE."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from socialtl.lang.en.lists import word_list
from socialtl.lang.en.syntax.entities import Entity, entities_in
from socialtl.lang.en.syntax.parsing import Parse, Parser, children_in

CONFIDENCE_CUT = 0.5
_SUBJECTS = ("nsubj", "nsubjpass")
_SHARES_SUBJECT = ("conj", "xcomp", "advcl")
_PREPOSITIONS = ("prep", "agent", "dative")
# Verbs that report no event by themselves. With an event noun they do: "made an arrest", "has a meeting with".
_LIGHT_VERBS = frozenset(word_list("triples.light_verbs"))
_EVENT_ENDINGS = ("tion", "sion", "ment", "ing", "al", "ance", "ure")
_EVENT_NOUNS = frozenset(word_list("triples.event_nouns"))
_PERSONAL, _IMPERSONAL = ("he", "she"), ("it", "they")


@dataclass(frozen=True, slots=True)
class Triple:
    subject: Entity
    relation: str
    object: Entity


@dataclass(frozen=True, slots=True)
class Extraction:
    """What a sentence says happened, and to whom. `entities` has the main actor first."""

    triples: tuple[Triple, ...]
    entities: tuple[Entity, ...]


def entities_of(text: str, before: str, parser: Parser) -> tuple[Entity, ...]:
    """Return a sentence's entities. Every sentence needs a thread, so at worst its longest word stands in."""
    word = max(re.findall(r"\w+", text), key=len, default=text)
    return read_sentence(text, before, parser).entities or (Entity(word, (word.lower(),), "thing"),)


def read_sentence(text: str, before: str, parser: Parser) -> Extraction:
    """Extract triples and entities. `before` is the sentence before, parsed only if a pronoun points into it."""
    tree = _Tree(parser.parse(text))
    for place in tree.pronoun_subjects():
        antecedent = tree.antecedent(place, tree.tokens[place].lemma)
        is_first = not any(
            at < place and one.kind != "thing" and one.role == "actor" for at, one in tree.entities.items()
        )
        if antecedent is None and before and is_first:
            earlier = _Tree(parser.parse(before))
            antecedent = earlier.antecedent(len(earlier.tokens), tree.tokens[place].lemma)
        if antecedent:
            tree.entities[place] = replace(antecedent, role="actor")
    triples = tuple(triple for triple, confidence in tree.extractions() if confidence > CONFIDENCE_CUT)
    arguments = [entity for triple in triples for entity in (triple.subject, triple.object)]
    # A name is an argument even when it only qualifies one. With no triple, as in most headlines, all nouns are.
    others = [entity for entity in tree.entities.values() if entity.kind != "thing" or not triples]
    return Extraction(triples, tuple(dict.fromkeys([*tree.main_subjects(), *arguments, *others])))


class _Tree:
    def __init__(self, tokens: Parse) -> None:
        self.tokens = tokens
        self.entities = entities_in(tokens)
        self._children = children_in(tokens)

    def children(self, place: int, *relations: str) -> list[int]:
        return [child for child in self._children[place] if self.tokens[child].relation in relations]

    def pronoun_subjects(self) -> list[int]:
        pronouns = (*_PERSONAL, *_IMPERSONAL)
        return [at for at, token in enumerate(self.tokens) if token.relation in _SUBJECTS and token.lemma in pronouns]

    def antecedent(self, end: int, pronoun: str) -> Entity | None:
        """Return the nearest earlier subject that agrees with the pronoun, or for "he" and "she" any earlier person."""
        personal = pronoun in _PERSONAL
        fitting = [at for at, entity in self.entities.items() if at < end and (entity.kind == "person") == personal]
        subjects = [at for at in fitting if self.tokens[at].relation in _SUBJECTS]
        places = subjects or (fitting if personal else [])
        return self.entities[max(places)] if places else None

    def main_subjects(self) -> list[Entity]:
        """Return who acted. In "the dam failed, police said" that is the dam."""
        roots = [at for at, token in enumerate(self.tokens) if token.head == at]
        clauses = [clause for root in roots for clause in self.children(root, "ccomp") if clause < root] + roots
        subjects = [subject for clause in clauses for subject in self.children(clause, *_SUBJECTS)]
        return [self.entities[subject] for subject in subjects if subject in self.entities]

    def extractions(self) -> Iterator[tuple[Triple, float]]:
        for verb, token in enumerate(self.tokens):
            if token.pos != "VERB" or (found := self._subject_of(verb)) is None:
                continue
            subject, hops = found
            for relation, target, eventful in self._objects_of(verb):
                if eventful and subject in self.entities and target in self.entities:
                    triple = Triple(self.entities[subject], relation, self.entities[target])
                    yield triple, self._confidence(subject, verb, target, hops)

    def _subject_of(self, verb: int) -> tuple[int, int] | None:
        """Return the subject, and how many clauses up it was found."""
        for hops in range(3):
            token = self.tokens[verb]
            own = self.children(verb, *_SUBJECTS)
            if token.relation in ("relcl", "acl") and not (own and own[0] in self.entities):
                return token.head, hops + 1
            if own:
                return own[0], hops
            if token.relation not in _SHARES_SUBJECT:
                break
            verb = token.head
        return None

    def _objects_of(self, verb: int) -> Iterator[tuple[str, int, bool]]:
        """Yield each relation that the verb heads, its object, and whether it holds an event word."""
        name = " ".join(self.tokens[place].lemma for place in (verb, *self.children(verb, "prt")))
        eventful = name not in _LIGHT_VERBS
        for noun in self.children(verb, "dobj"):
            lemma = self.tokens[noun].lemma
            with_noun = eventful or lemma in _EVENT_NOUNS or lemma.endswith(_EVENT_ENDINGS)
            yield name, noun, with_noun
            for holder in (noun, verb):
                for preposition, target in self._phrases(holder):
                    yield f"{name} {lemma} {preposition}", target, with_noun
        if not self.children(verb, "dobj"):
            for preposition, target in self._phrases(verb):
                yield f"{name} {preposition}", target, eventful
        for clause in self.children(verb, "ccomp"):
            for target in self.children(clause, *_SUBJECTS):
                yield name, target, eventful

    def _phrases(self, holder: int) -> Iterator[tuple[str, int]]:
        for preposition in self.children(holder, *_PREPOSITIONS):
            for target in self.children(preposition, "pobj"):
                yield self.tokens[preposition].lemma, target

    def _confidence(self, subject: int, verb: int, target: int, hops: int) -> float:
        """Estimate OLLIE's confidence: parsers err over long spans and borrowed subjects, and "if" reports nothing."""
        span = max(subject, verb, target) - min(subject, verb, target)
        supposed = any(self.tokens[mark].lemma in ("if", "whether", "unless") for mark in self.children(verb, "mark"))
        return 1 - 0.015 * span - 0.15 * hops - 0.5 * supposed
