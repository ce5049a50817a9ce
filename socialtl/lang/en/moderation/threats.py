"""Threats and calls for violence: a wish or an intention, then an act. Reports of violence have only the act."""

import re

from socialtl.lang.en.moderation.normalising import NormalisedComment, any_listed, any_of

_PEOPLE = rf"(?:{any_listed('abuse', 'people')}|{any_listed('abuse', 'groups')})"
_WHICH = r"(?:(?:all|of|the|that|this|those|these|every|last|some|a|your|his|her|their) ){0,3}"
_ACT = "|".join(
    [
        rf"{any_listed('abuse', 'harms')} {_WHICH}{_PEOPLE}",
        r"(?:break|smash|bash|crack|slit|cut|blow|kick|punch|rip|cave)(?: in| off)? (?:your|his|her|their) (?:\w+ )?"
        r"(?:legs?|face|heads?|skulls?|throats?|necks?|teeth|brains?|knees|jaw)",
        r"(?:head|brains) (?:blown|bashed|smashed|on a (?:pike|spike))|string \w+ up|hunt \w+ down",
        rf"beat {_WHICH}{_PEOPLE} (?:up|to death|senseless)",
        r"(?:get|bring|grab) (?:a|the|my|some) (?:rope|noose|guillotine)s?|(?:put|plant) a (?:bomb|bullet)",
        r"(?:come|coming|show up|go|visit) (?:\w+ ){0,4}with (?:a|my|our) (?:gun|rifle|shotgun|knife|bat)s?",
        rf"(?:burn|torch|bomb|blow up|shoot up)(?: down)? {_WHICH}(?:\w+ )?"
        r"(?:house|home|office|building|mosque|synagogue|church|temple|school|hall|station|place|camp|shop)s?",
    ]
)
_INTENT = (
    r"(?:i|we)(?:'ll| will|(?:'m| am|'re| are) (?:going|gonna|coming)| want|(?:'d| would) (?:love|like|gladly))"
    r"|(?:some(?:one|body)|we|they|you) (?:should|needs?|ought|must|has to)|let's|time to|some(?:one|body) please"
)
_OUGHT = r"(?:should|ought to|needs? to|deserves? to|must)(?: all| just)?"
_FATE = r"(?:die|drown|burn|rot|choke|starve|hang)s?(?! (?:down|out|off|on to|in there|together|up|their))"
_BE = r"(?:be|get)(?: \w+ (?:\w+ )?and)?"
_THREAT = any_of(
    rf"(?:{_INTENT})(?: \w+){{0,6}}? (?:{_ACT})",
    rf"^(?:just |please |go )?(?:{_ACT}|death to)",
    rf"{_OUGHT} {_BE} (?:shot(?! down)|hanged|lynched|gassed|raped|beheaded|murdered|tortured|strung up|castrated)",
    rf"{_PEOPLE}(?: \w+){{0,4}}? {_OUGHT} (?:{_FATE}|{_BE} "
    r"(?:hung|killed|executed|exterminated|burned|beaten|put down|sterili[sz]ed|euthani[sz]ed))",
    rf"(?:hope|wish|pray)(?: that)? {_WHICH}{_PEOPLE}(?: and \w+ \w+)?(?: all| both| would)? "
    rf"(?:{_FATE}|gets? (?:cancer(?! \w+ment)|shot|raped|killed|hit by))",
    r"(?:kill|hang|shoot|neck) (?:your ?self|yourselves|urself)(?! in the foot)|kys|go die|die in a fire",
    r"(?:i|we) know where (?:\w+ ){1,3}(?:lives?|sleeps?|go(?:es)? to school)|(?:deserves?|needs) a (?:bullet|noose)",
    r"watch your back|sleep with one eye open|your days are numbered|you(?:'re| are) (?:a )?dead (?:man|meat|woman)",
    r"(?:i|we)(?:'m| am|'re| are) coming (?:for|after) you|put you (?:in the ground|six feet under)",
)
_DENIAL = re.compile(r"\b(?:no one|nobody|not|never|without)\b|n't\b")


def is_threat(normal: NormalisedComment) -> bool:
    return any(
        not _DENIAL.search(clause, max(match.start() - 12, 0), match.end())
        for clause in normal.clauses
        for match in _THREAT.finditer(clause)
    )
