"""Finds hatred of groups, insults, sneers and threats."""

import re
from collections.abc import Iterator
from functools import cache

from socialtl.lang.en.lists import phrase_lists
from socialtl.lang.en.moderation.normalising import NormalisedComment, any_listed, any_of
from socialtl.text.caches import cached

_WEIGHTS = {"scorn": 0.5, "harsh": 0.2, "mockery": 0.15}
_BANNED = ("slurs", "obscenities", "insults")
_LONGEST_PHRASE = 3
# The weight of rude words that a comment may carry. Set so that about 3% of editors' picks exceed it.
_ALLOWANCE, _ALLOWANCE_PER_WORD = 0.25, 0.004

_INNOCENT = any_of(
    r"chinks? (?:in|of)|knee.jerks?|spick? and span|maine coons?|coon rapids|van dyke|homo (?:sapiens|erectus)",
    r"guinea pigs?|swine (?:flu|fever)|(?:crash.)?test dumm(?:y|ies)|for dummies|(?:mission|scope) creep"
    r"|creeps? (?:in|up|into)",
    r"garbage (?:bags?|cans?|trucks?|collect\w+|bins?)|(?:winners? and|and winners?) losers?|pin.pricks?"
    r"|finger.pricks?",
    r"dumb luck|crook of (?:the|an?|my|your|his|her)|rabid (?:dogs?|bats?|animals?|fox(?:es)?|raccoons?)",
    r"i(?:'m| am| was| feel| felt)(?: like| so| too| such)?(?: an?)? (?:fool|foolish|ignorant|stupid|dumb|clueless)",
    r"(?:to|can|will|not|n't|may|might|could|would|that|they|often) (?:get lost|fool|hack|suck|freak|creep|drop dead)",
)
_GROUP = any_listed("abuse", "groups")
_HATE = any_of(
    rf"(?<!not all ){_GROUP}(?:, they)? are(?: all| just| nothing but| like| a bunch of| an?)* "
    r"(?:animals|vermin|rats|apes|monkeys|dogs"
    r"|pigs|parasites|cockroaches|savages|scum|filth|trash|disease|plague|cancer|inferior|evil|dirty|filthy"
    r"|disgusting|stupid|lazy|terrorists|criminals|rapists|thieves|perverts|freaks|mentally ill|not human)",
    rf"(?:dirty|filthy|stinking|damn|bloody|i hate(?: all)?|exterminate(?: all)?(?: the)?|gas (?:all )?the) {_GROUP}",
    r"go back to (?:your (?:own )?(?:country|countries|caves?)|where (?:you|they) came from|africa|the jungle)",
    r"jews (?:control|run|own|are behind)|hitler was right|holocaust (?:never happened|(?:is|was) a (?:hoax|lie|myth))",
    rf"(?:breed|multiply) like (?:rats|rabbits|flies)|(?:deport|ban|round up|get rid of) all (?:the )?{_GROUP}",
    r"(?:women|she) belongs? in the kitchen|white power|master race",
)
_ACCUSATION = any_of(r"(?:is|are|\w+'s|\w+'re) an? (?:\w+ )?(?:pa?edo(?:phile)?|child molester|groomer|nonce)")
_AT_THE_READER = any_of(
    r"you(?:'re| are| sound| must be)(?! right| correct)(?: \w+){0,3} \w+",
    r"(?:are you|you|your|what an?|such an?|bunch of) \w+",
)
_MASKED = re.compile(r"[a-z]+[*#%].")
_MASKABLE = "\n".join(entry for kind in ("obscenities", "slurs") for entry in sorted(phrase_lists("abuse")[kind]))
_STRETCH = re.compile(r"(.)\1{2,}")

_THEIR = r"(?:your|his|her|their)"
_WRITER = r"(?:author|writer|columnist|reporter|guy)"
_CLEARLY = r"(?:clearly|obviously|evidently|apparently)"
_OPENING = r"(?<![\w'] )"  # no word comes just before

_DISMISSALS = (
    rf"you people|{_OPENING}people like you|your ilk|your kind(?! \w)|you(?:'re| are) dismissed",
    r"(?:nobody|no one) (?:asked you|cares what you|(?:would|will) miss you|takes you seriously)|we won't miss you",
    r"(?:sad|pathetic|silly|nasty|petty|smug) little (?:man|woman|mind)|crawl back (?:under|into your|to your)",
    r"stop embarrassing yourself|(?:stop|quit) your (?:whining|crying|moaning|complaining)|do us all a favou?r and",
    r"run along now|the adults are talking|don't let the door hit|back to your (?:cave|hole|m\w+'s basement)",
)
_SLIGHTS = (
    rf"(?:you|{_WRITER})(?: {_CLEARLY})? (?:(?:have|has) no|(?:don't|doesn't) have (?:a|the \w+est)) "
    r"(?:clue(?! how)|brain|idea what (?:you|s?he)(?:'re|'s| are| is) talking)",
    rf"(?:you {_CLEARLY}|{_CLEARLY},? you) (?:know nothing|failed|do(?:n't| not) (?:understand|get)|(?:have )?never)",
    rf"(?:can't you|can you even|did you even|{_OPENING}learn to) read|{_OPENING}try reading (?:a book|it again)",
    r"reading comprehension is(?:n't| not)|not your strong suit|your ignorance|learn some history|use your brain",
    r"are you (?:on drugs|blind|high|drunk|for real)(?! \w)|what (?:are you smoking|is wrong with you)|off your meds",
    rf"what planet (?:are|do|is|does)|{_THEIR} heads? (?:examined|(?:up|out of) {_THEIR} (?:a|b|r)\w+)",
    rf"not the (?:brightest|sharpest) (?:bulb|tool|knife|crayon)s?|never (?:had|held) a real job|{_OPENING}get a job",
)
_TAUNTS = (
    r"cry me a river|must be fun at parties|spoken like a true|hurt your (?:\w+ )?feelings\?|big (?:boy|girl) pants",
    rf"serves? (?:you|him|her|them) right|grow a (?:spine|pair)|{_THEIR} lips are moving|passes for journalism",
    rf"how much are they paying you to|{_OPENING}typical (?:liberal|conservative|lefty|republican|democrat|tory)s?",
)
_SNEER = any_of(*_DISMISSALS, *_SLIGHTS, *_TAUNTS)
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


def is_hateful(normal: NormalisedComment) -> bool:
    return bool(_HATE.search(normal.plain)) or "slurs" in _offences(normal).values()


def has_banned_word(normal: NormalisedComment) -> bool:
    return any(kind in _BANNED for kind in _offences(normal).values())


def is_abusive(normal: NormalisedComment) -> bool:
    if has_banned_word(normal) or _ACCUSATION.search(normal.plain):
        return True
    return _hostility(normal) > _ALLOWANCE + _ALLOWANCE_PER_WORD * len(normal.words)


def _hostility(normal: NormalisedComment) -> float:
    """Return the weight of a comment's rude words. Those aimed at someone count double."""
    aimed = {word for match in _AT_THE_READER.finditer(normal.plain) for word in match[0].split()}
    offences = _offences(normal)
    is_rude = set(offences.values()) - {"mockery"}
    weights = [_WEIGHTS.get(kind, 0) * (1 + (entry in aimed)) for entry, kind in offences.items() if is_rude]
    return sum(weights) + _WEIGHTS["scorn"] * count_sneers(normal)


@cache
def _kinds() -> dict[str, str]:
    lists = phrase_lists("abuse")
    kinds = *reversed(_WEIGHTS), *_BANNED
    return {entry + ending: kind for kind in kinds for entry in sorted(lists[kind]) for ending in ("s", "")}


@cached(1)  # several checks ask in turn
def _offences(normal: NormalisedComment) -> dict[str, str]:
    """Return the listed words and phrases that the comment uses, each with its list."""
    words = _INNOCENT.sub("-", " ".join(normal.words)).split()
    kinds = _kinds()
    return {phrase: kinds[phrase] for phrase in _readings(words) if phrase in kinds}


def _readings(words: list[str]) -> Iterator[str]:
    for start, word in enumerate(words):
        yield word.removesuffix("'s")
        for end in range(start + 2, start + _LONGEST_PHRASE + 1):
            yield " ".join(words[start:end])
        if _STRETCH.search(word):
            yield from (_STRETCH.sub(letters, word) for letters in (r"\1", r"\1\1"))
        if _MASKED.match(word):
            yield from re.findall(rf"(?m)^{re.sub(r'[^a-z]', '.', word)}$", _MASKABLE)[:1]


def count_sneers(normal: NormalisedComment) -> int:
    return len(_SNEER.findall(normal.plain))


def is_threat(normal: NormalisedComment) -> bool:
    threats = (match for clause in normal.clauses for match in _THREAT.finditer(clause))
    return any(not _DENIAL.search(match.string, max(match.start() - 12, 0), match.end()) for match in threats)
