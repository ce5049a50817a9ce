"""Whether the words around a date put it in the future."""

import re

_FUTURE = (
    r"will|won['’]t|shall|would|could|tomorrow|upcoming|forthcoming|ahead of|[a-z]{1,4}['’]ll|"
    r"(?:is|are|was|were|am)(?: now| also| not)? (?:due|to|going to|set)|"
    r"(?:due|set|expected|expects?|scheduled|slated|planned|plans?|planning|likely|hopes?|intends?|poised|preparing)"
    r" (?:to|for|on|in)(?: [a-z]{2,15}(?: [a-z]{2,15}ed\b)?)?|"
    r"(?:postponed|adjourned|delayed|put off|extended|remanded)(?: [a-z]{1,15}){0,3} (?:until|to)|"
    r"begins|starts|opens|resumes|reopens|expires|takes (?:place|effect)|goes|meets|votes(?= on)"
)
_PAST = (
    r"(?<!be )(?<!being )(?:[a-z]{2,15}[a-df-z]ed|died|agreed|freed|said|told|took|met|began|came|went|left|won|lost|"
    r"fell|rose|struck|shot|held|made|gave|found|sent|spoke|wrote|broke|led|saw|fled|flew|hit|sank|ran|threw|drew)|"
    r"was|were|had|did|since"
)
_AUXILIARY = re.compile(r" (?:is|are|has|have|says?|said|was|must|may|can) ")
_VERB = re.compile(rf"\b(?:(?P<future>{_FUTURE})|{_PAST})\b")


def looks_ahead(before: str, after: str) -> bool:
    """The nearest verb before the date decides, or the first one after it if the date comes first."""
    if after.startswith((" that", " it ", " he ", " she ", " they ")) and before.endswith(("said ", "said on ")):
        return False
    verbs = list(_VERB.finditer(before))
    nearest = verbs[-1] if verbs else _VERB.search(after)
    return bool(nearest and nearest["future"])


def has_tense(text: str) -> bool:
    """Whether there is any verb beyond the simple present."""
    return bool(_AUXILIARY.search(text) or _VERB.search(text))
