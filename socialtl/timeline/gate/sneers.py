"""Stock ways of showing contempt that need no rude word. Each is narrow, as most have an innocent twin."""

from socialtl.timeline.gate.wording import Wording, any_of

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


def count_sneers(wording: Wording) -> int:
    return len(_SNEER.findall(wording.plain))
