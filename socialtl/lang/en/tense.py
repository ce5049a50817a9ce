"""Checks in the parse that a date tells when a sentence's main event happened."""

from socialtl.lang.en.syntax.parsing import Parse, Token

# "At a hearing on Monday" dates the verb too. "Before the hearing on Monday" does not.
_WITHIN = frozenset({"in", "at", "on", "during"})
_NOT_OCCASIONS = frozenset({"advance", "case", "wake", "response", "light", "reference", "anticipation", "preparation"})


def happened_on(parse: Parse, start: int) -> bool:
    """Return whether the date at this character belongs to a main verb, and that verb is in the past."""
    at = max((place for place, token in enumerate(parse) if token.start <= start), default=0)
    if sum((token.text == "(") - (token.text == ")") for token in parse[:at]) > 0:
        return False
    path: list[Token] = []  # from the date up to its verb
    while parse[at].head != at and (parse[at].pos not in ("VERB", "AUX") or _is_gerund(parse[at])):
        path.append(parse[at])
        at = parse[at].head
    if not _is_past(parse, at) or not _dates_its_verb(path, parse[at]):
        return False
    while parse[at].relation in ("conj", "ccomp"):
        at = parse[at].head
    has_subject = any(token.head == at and token.relation.startswith(("nsubj", "csubj", "expl")) for token in parse)
    return parse[at].head == at and has_subject


def _dates_its_verb(path: list[Token], verb: Token) -> bool:
    others = [token for token in path[1:] if token.entity not in ("DATE", "TIME")]
    if any(token.relation in ("nsubjpass", "dobj") for token in path if token not in others):
        return False  # "20 August was set for the vote"
    if verb.relation == "ccomp" and any(token.relation.startswith("nsubj") for token in others):
        return False  # "He said that the raid on Monday was a crime"
    prepositions = [token.lemma for token in others if token.relation == "prep"]
    is_as_of = prepositions == ["of", "as"]
    return is_as_of or (_WITHIN.issuperset(prepositions) and _NOT_OCCASIONS.isdisjoint(one.lemma for one in others))


def _is_gerund(token: Token) -> bool:
    return token.relation == "xcomp" and token.tag == "VBG"  # "began leaking on Monday"


def _is_past(parse: Parse, verb: int) -> bool:
    helpers = [token for token in parse if token.head == verb and token.relation in ("aux", "auxpass")]
    if helpers:
        return helpers[0].tag == "VBD" or (helpers[0].lemma == "have" and helpers[0].tag != "VB")
    return parse[verb].tag in ("VBD", "VBN") and not _is_aside(parse, verb)


def _is_aside(parse: Parse, verb: int) -> bool:
    """Return whether it may be a participle between commas, as in "The man, killed on Monday, was buried"."""
    if not verb or parse[verb - 1].text != ",":
        return False
    commas = (place for place in range(verb, len(parse) - 1) if parse[place].text == ",")
    return (end := next(commas, None)) is not None and parse[end + 1].tag in ("VBD", "VBZ", "VBP", "VBN")
