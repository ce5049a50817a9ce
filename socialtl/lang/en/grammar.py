"""Names the traits of a sentence's parse and of a title's wording. Training decides which of them matter."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise

from socialtl.lang.en.dating import MONTH_NUMBERS, WEEKDAYS
from socialtl.lang.en.syntax.parsing import Parse, children_in
from socialtl.lang.en.terms import STOP_WORDS, terms_of

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_TITLE_TOKEN = re.compile(r"\w+(?:['.,]\w+)*|[^\w\s]")
_ENDINGS = ("ing", "ed", "ly", "s")
_HONORIFICS = ("Mr", "Mrs", "Ms", "Dr", "Sir", "Lord")
_TIMES = frozenset("yesterday today tonight tomorrow week month year years months weeks days last next earlier".split())
_LONGEST_HEADLINE, _EARLY = 30, 6  # tokens
_DEFINITE, _DESCRIBING = {"the", "this", "that", "these", "those"}, {"prep", "relcl", "acl", "appos"}
_TIME_ENTITIES = ("DATE", "TIME")
_LOST_SPACE = re.compile(r"[a-z]{3}\.\w{2}")


def title_traits(title: str) -> set[str]:
    """Return a title's words, and the shapes of its word pairs. A parser is slow, and is misled by headlines."""
    words = _TITLE_TOKEN.findall(title.translate(_STRAIGHT).lower())
    shapes = ["^", *map(_shape, words), "$"]
    own = {f"word {'9' if word[0].isdigit() else word}" for word in words}
    return {*own, *(f"pair {one} {other}" for one, other in pairwise(shapes)), f"length {min(len(words) // 2, 8)}"}


def _shape(word: str) -> str:
    if word in STOP_WORDS or not word[0].isalnum():
        return word
    return "9" if word[0].isdigit() else "-" + next(filter(word.endswith, _ENDINGS), "")


def sentence_traits(tokens: Parse, keywords: Set[str], earlier: str) -> set[str]:
    """Return a sentence's traits, given the terms of its story's keywords and its article's text before it."""
    clause = _Clause(tokens, keywords)
    return {
        *clause.traits(),
        *clause.short_names(earlier),
        *clause.references(earlier),
        *_word_traits(tokens),
        *_seams(tokens),
    }


class _Clause:
    def __init__(self, tokens: Parse, keywords: Set[str]) -> None:
        self._tokens = tokens
        self._children = children_in(tokens)
        self._roots = [place for place, token in enumerate(tokens) if token.head == place]
        self._is_keyword = [not keywords.isdisjoint(terms_of(token.text)) for token in tokens]

    def traits(self) -> Iterator[str]:
        tokens, root = self._tokens, self._roots[0]
        yield from (f"tense {self._tense(root)}", f"verb {tokens[root].lemma}", f"roots {min(len(self._roots), 3)}")
        if self._tense(root) in ("VBZ", "VBP", "NN", "NNS", "VBG", "VBN") and tokens[root].lemma not in ("say", "be"):
            # Captions are in the simple present, and tell where and when.
            marks = {one.entity or (one.lemma if one.pos == "ADP" else "") for one in tokens} - {""}
            yield from (
                "simple present",
                f"simple present opens {tokens[0].tag}",
                *(f"simple present {one}" for one in marks),
            )
        for child in self._children[root]:
            relation = tokens[child].relation
            yield f"{relation} {'before' if child < root else 'after'} the verb"
            if relation == "ccomp":
                yield f"reported tense {self._tense(child)}"
            elif relation.startswith("nsubj"):
                yield from (f"subject {tokens[child].tag} {tokens[child].entity}", f"subject {self._phrase(child)}")
        for place, token in enumerate(tokens):
            if self._is_keyword[place]:
                yield f"keyword {self._role(place)}"
            if token.tag in ("VBD", "VBN", "VBZ", "VBP") and token.pos == "VERB":
                yield from (f"any tense {self._tense(place)}", f"any verb {token.lemma}")

    def references(self, earlier: str) -> Iterator[str]:
        """Yield traits of the definite nouns and pronouns, which may point at what the article has said before."""
        said, own = set(terms_of(earlier)), set[str]()
        for place, token in enumerate(self._tokens):
            parts, terms = set(self._phrase(place).split()), terms_of(token.text)
            if (
                token.pos == "NOUN"
                and parts & _DEFINITE
                and own.isdisjoint(terms)
                and token.entity not in _TIME_ENTITIES
            ):
                kind = "story's" if self._is_keyword[place] else "known" if said.issuperset(terms) else "new"
                shape = "bare" if parts <= _DEFINITE else "described" if parts & _DESCRIBING else "named"
                noun = f"{shape} {kind} noun{' later' * bool(earlier)}"
                yield from (noun, f"{noun} {token.relation}", f"{noun} {'early' if place < _EARLY else 'late'}")
                yield from [f"{shape} noun {token.lemma}"] * (shape != "described")
            elif token.tag in ("PRP", "PRP$") and earlier:
                has_name = any(one.pos == "PROPN" and one.entity != "DATE" for one in self._tokens[:place])
                yield f"pronoun {token.text.lower()} {'after' if has_name else 'before'} a name"
            own.update(terms)

    def short_names(self, earlier: str) -> Iterator[str]:
        """Yield a trait for each name of one word, which may lean on a fuller one earlier in the article."""
        tokens = self._tokens
        for place, token in enumerate(tokens):
            parts = (tokens[one] for one in self._children[place] if tokens[one].relation in ("compound", "appos"))
            if (
                token.pos != "PROPN"
                or token.relation == "compound"
                or self._is_keyword[place]
                or token.entity == "DATE"
            ):
                continue
            if any(part.text.rstrip(".") not in _HONORIFICS for part in parts):
                continue
            before = [piece.split()[-1] for piece in earlier.split(f" {token.text}")[:-1] if piece.strip()]
            is_shortened = any(word.istitle() and word.rstrip(".") not in _HONORIFICS for word in before)
            is_new = all(other.text != token.text for other in tokens[:place])
            kind = f"{'shortened' if is_shortened else 'repeated' if before else 'lone'} name"
            yield from (kind, f"{kind} {token.entity}", f"{kind} {token.relation}") if is_new else ()
            yield from [f"{kind} after a title"] * (is_new and tokens[place - 1].text.rstrip(".") in _HONORIFICS)

    def _tense(self, verb: int) -> str:
        helpers = (self._tokens[one] for one in self._children[verb] if self._tokens[one].relation.startswith("aux"))
        return " ".join([*(one.text.lower() for one in helpers), self._tokens[verb].tag])

    def _phrase(self, noun: int) -> str:
        parts = (self._tokens[one] for one in self._children[noun])
        return " ".join(sorted({one.lemma if one.relation == "det" else one.relation for one in parts}))

    def _role(self, place: int) -> str:
        """Return what a word is to its verb, and that verb to the sentence."""
        tokens = self._tokens
        while tokens[place].relation in ("compound", "appos", "conj", "amod", "nmod") and tokens[place].head != place:
            place = tokens[place].head
        head = tokens[tokens[place].head]
        return f"{tokens[place].relation} of {head.relation}"


def _word_traits(tokens: Parse) -> Iterator[str]:
    words = [_common_word(token.text.translate(_STRAIGHT), token.pos) for token in tokens]
    yield from (f"opens {words[0] or tokens[0].tag}", f"opens {' '.join(token.tag for token in tokens[:2])}")
    yield f"ends {' '.join(word or token.tag for word, token in zip(words[-2:], tokens[-2:], strict=True))}"
    yield from (f"word {word}" for word in words if word)
    yield from ("lost space" for token in tokens if _LOST_SPACE.search(token.text))
    yield from (
        "lost space"
        for one, other in pairwise(tokens)
        if one.text == "." and other.start == one.start + 1 and other.text.isalnum()
    )
    yield from (f"pair {one} {other}" for one, other in pairwise(words) if one and other)
    yield from (f"tags {one.tag} {other.tag}" for one, other in pairwise(tokens))
    yield from (f"relation {token.relation}" for token in tokens)
    yield from (f"entity {token.entity}" for token in tokens if token.entity)


def _common_word(word: str, part_of_speech: str) -> str | None:
    """Return the word if it is one that any story uses, or its kind if it tells the time."""
    if word in WEEKDAYS or word.rstrip(".") in MONTH_NUMBERS:
        return "WEEKDAY" if word in WEEKDAYS else "MONTH"
    if len(word) == 4 and word.startswith(("19", "20")):
        return "YEAR"
    plain = word.lower()
    return plain if plain in STOP_WORDS or plain in _TIMES or part_of_speech == "PUNCT" else None


def _seams(tokens: Parse) -> Iterator[str]:
    """Yield traits of the places where a capital follows a bare word, as where a headline has run into its story."""
    terms = [set(terms_of(token.text)) for token in tokens]
    for place, (before, token) in enumerate(pairwise(tokens[:_LONGEST_HEADLINE]), 1):
        is_bare = before.text[-1].isalnum() or (
            before.text in "'’" and tokens[place - 2].text.isalpha() and before.pos == "PUNCT"
        )
        if not (token.text[0].isupper() and is_bare) or before.pos in ("ADP", "DET", "CCONJ", "SCONJ"):
            continue
        if token.pos != "PROPN" and token.entity in ("", "CARDINAL"):
            yield from ("stray capital", f"stray capital {token.pos}", f"stray capital after {before.pos}")
        if before.text.isupper() and len(before.text) > 3 and place <= 3:
            yield "opens in capitals"
        if not before.text.istitle() or (place > 4 and token.pos != "PROPN"):
            left, right = set().union(*terms[:place]), set().union(*terms[place:])
            echo = min(len(left & right), 3)
            has_verb = any(one.tag in ("VBZ", "VBP", "TO") for one in tokens[:place])
            is_terse = not any(one.text in ("the", "The", "a", "A", ",") for one in tokens[:place])
            style = f"{'terse' if is_terse else 'full'} {'clause' if has_verb else 'phrase'}"
            yield from (f"seam {before.pos} {token.pos}", f"seam {before.pos} {style}", f"seam {style} echoes {echo}")
            yield f"seam {before.pos} echoes {echo}"
