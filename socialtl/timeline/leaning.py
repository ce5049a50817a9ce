"""Sentences that lean on another: "The lawsuit seeks damages" reads well only after the one that names the lawsuit."""

import re
from collections import defaultdict
from collections.abc import Sequence

from socialtl.text.analysis import Sentence
from socialtl.text.terms import terms_of

_REFERRING = """accusation agency agreement allegation announcement appeal association bank bill board campaign case
    change charge charity claim closure comment commission committee company council deal decision department
    development device discovery document effort event figure filing finding firm fund group idea incident initiative
    inquiry interview investigation issue law lawsuit legislation letter log man measure meeting memo men message
    method mission move number offer operation order organisation organization package pair panel paper party plan
    pledge policy poll problem procedure process program programme project proposal record remark report request
    resolution result review rule ruling scheme speech statement step study suit survey system talk team technique test
    trip union utility video visit vote warning woman""".split()
_REFERENCE = re.compile(
    rf"\b(?:[Tt]he|[Tt]his|[Tt]hese|[Tt]hose) (?:new |latest |two )?({'|'.join(_REFERRING)})s?\b"
    r"(?! (?:of|for|on|in|into|by|from|between|that|to|with|against) |-)"
)


def supporters(sentences: Sequence[Sentence]) -> list[frozenset[int] | None]:
    """For each sentence that leans, the others that would give it its context. None for one that does not lean."""
    wanted = [_referents(sentence) for sentence in sentences]
    places = {(one.article.id, one.index): row for row, one in enumerate(sentences)}
    introducing: defaultdict[str, set[int]] = defaultdict(set)
    for row, sentence in enumerate(sentences):
        for term in set(sentence.terms) - wanted[row]:
            introducing[term].add(row)

    def support(sentence: Sentence, referents: set[str]) -> frozenset[int]:
        neighbours = ((sentence.article.id, index) for index in (0, sentence.index - 1))
        naming = set.intersection(*(introducing[term] for term in referents))
        return frozenset(naming).union(places[place] for place in neighbours if place in places)

    return [support(one, referents) if referents else None for one, referents in zip(sentences, wanted, strict=True)]


def _referents(sentence: Sentence) -> set[str]:
    """An article's first sentence is written to be read alone, and a noun used twice is explained on the spot."""
    nouns = " ".join(_REFERENCE.findall(sentence.text)) if sentence.index else ""
    return {term for term in terms_of(nouns) if sentence.terms.count(term) == 1}
