"""Decides whether a sentence can be read with nothing around it."""

import re
from enum import IntEnum

from socialtl.lang.en.dating import MONTH, WEEKDAY
from socialtl.lang.en.lists import word_list
from socialtl.lang.en.splitting import CLOSERS
from socialtl.lang.en.terms import terms_of
from socialtl.text.phrases import Terms

_REFERRING = word_list("standalone.referring")
_REFERENCE = re.compile(
    rf"\b(?:[Tt]he|[Tt]his|[Tt]hese|[Tt]hose) (?:new |latest |two )?({'|'.join(_REFERRING)})s?\b"
    r"(?! (?:of|for|on|in|into|by|from|between|that|to|with|against) |-)"
)


class Fitness(IntEnum):
    """An article offers the sentences of the best grade that it has."""

    UNFIT = 0
    DOUBTFUL = 1  # no full stop, no capital, or only a refusal to comment
    QUOTATION = 2  # someone's words, without their name
    FIT = 3


_POINTS_BACK = re.compile(
    r"(?:He|She|It|They|His|Her|Hers|Its|Their|Them|Him|That|These|Such|Here|But|And|Or|Nor|Yet|However|Also|Instead"
    r"|This(?! (?:week|month|year|morning|afternoon|evening|weekend|summer|winter|spring|autumn|fall)\b)"
    r"|Those(?! who\b)|So(?! far\b)|Then|Thus|Hence|Therefore|Meanwhile|Meantime|Moreover|Furthermore|Nevertheless"
    r"|Nonetheless|Besides|Likewise|Similarly|Otherwise|Indeed|Additionally|Consequently|Separately|Elsewhere|Plus|Which"
    r"|Now(?! that)"
    r"|Let|(?:An? few|An?|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten|Several|Days|Hours|Weeks)"
    r"(?: [a-z]{3,8})? (?:later|earlier|after that)(?=,)"
    r"|Others|Neither(?= (?:was|is|has|had|did|would|of them))|Both(?= (?:were|are|have|had|said|men|women|of them))"
    r"|(?:Still|Again|Later|Earlier|Afterwards?|Finally|Second|Third|Further|Rather|Well|Yes|No|First|Too)(?=,)"
    r"|In (?:addition(?=,)|fact|other words|contrast(?=,)|turn|response(?=,)|short|any case|the meantime|that|this|it)"
    r"|For (?:example|instance|that|this|(?:his|her|its|their) part)|As a result(?=,)|As such|By (?:contrast|then)"
    r"|On the (?:other hand|contrary)|Even (?:so|then)|At (?:the same time(?=,)|that)|Since then|If so|Of course"
    r"|(?:After|Before|Despite|With|Because of|Beyond|Among|Of|All|All of|None of|Some of|One of|Many of|Most of)"
    r" (?:that|this|these|those|them|all,)(?! (?:who|week|month|year))"
    r"|The (?:latter|former(?= (?:is|was|has|had)\b)|same|other|two(?= (?:were|are|have|had)\b)))(?![\w-])"
)
_QUOTATION = re.compile(r'"[^"]{0,2000}"|“[^”]{0,2000}”|(?<!\w)[‘\'](?=\w).{0,600}?[,.!?][’\']')
# The writer or the reader, outside a quotation. "I" after a capitalised word is a numeral.
_PERSONAL = frozenset(
    form
    for word in word_list("standalone.personal")
    for mark in "'’"
    for form in (word.replace("'", mark), word.capitalize().replace("'", mark))
) | {"us", "I", "I'm", "I’m", "I've", "I’ve", "I'd", "I’d", "I'll", "I’ll"}
_NAMED_PERSONAL = re.compile(r"\b(?:[A-Z]\w{1,20} I\b|\w{1,20} (?:We|Our|My|Me|You|Your)\b)")
_THIRD_PERSON = frozenset(word_list("standalone.third_person"))
_SPEECH = r"(?:said|says|added|adds|told|wrote|writes|continued|explained|noted|asked|warned|argued|recalled|replied)"
_UNNAMED_SPEAKER = re.compile(rf"(?:^|[,\"] ?)(?:he|she|they) (?:also |later )?{_SPEECH}(?! (?:that|it|he|she|they)\b)")
_INTRODUCTION = re.compile(
    r"(?:In|On|At|By|For|From|With|After|Before|When|While|As|If|Although|Though|Since|During|Despite|Asked|Last|Now"
    rf"|Earlier|Later|Yesterday|Today|Once|Under|Like|Among|To|Because|[A-Z][a-z]{{1,15}}(?:ing|ly)|{WEEKDAY})\b"
)
_CALENDAR = re.compile(rf"{WEEKDAY}|{MONTH}\b|[A-Z][a-z]{{2}}\.")
_MID_CONNECTIVES = (", however,", ", however.", ", meanwhile,", ", though,", ", though.", ", too.", ", for example,")
_ADDRESSES = ("http://", "https://", "www.", "@", " #")
_NO_NEWS = re.compile(r"declined to comment|(?:not|n['’]t) (?:be (?:immediately )?reached|immediately|respond to)")
# Of a transcript: a name, then perhaps a role and a stage direction.
_SPEAKER = re.compile(
    r"[A-Z][A-Z'’-]{2,20}(?: [A-Z.'’-]{2,20}){0,2}(?:, [A-Z][A-Z\d ,.&/'’-]{1,80})?"
    r"(?: \([^()]{1,40}\))?: "
)
_OPENERS = "\"“'‘$£€"


def fitness_of(text: str, tokens: list[str], quoted: bool) -> Fitness:
    ending = text.rstrip(CLOSERS)[-3:]
    if text[0] in "([" or ending.endswith((":", ";", ",", "…", "...", ":.")) or any(map(text.__contains__, _ADDRESSES)):
        return Fitness.UNFIT
    if quoted:
        return Fitness.QUOTATION if ending.endswith((".", "!")) else Fitness.UNFIT
    own_words = text
    if '"' in text or "“" in text or text[0] in "'‘":
        own_words = _QUOTATION.sub('"', text)
        if not own_words.strip('". '):
            return Fitness.QUOTATION
        tokens = own_words.split()
    if ending.endswith("?") or not (text[0].isalnum() or text[0] in _OPENERS) or _leans_on_context(own_words, tokens):
        return Fitness.UNFIT
    if text.count("(") != text.count(")") or _SPEAKER.match(text):
        return Fitness.UNFIT
    starts_low = text.partition(" ")[0].islower()
    says_nothing = ("comment" in text or "immediately" in text) and _NO_NEWS.search(text)
    return Fitness.FIT if ending.endswith((".", "!")) and not (starts_low or says_nothing) else Fitness.DOUBTFUL


def _leans_on_context(text: str, tokens: list[str]) -> bool:
    if _POINTS_BACK.match(text) or any(map(text.__contains__, _MID_CONNECTIVES)):
        return True
    if not _PERSONAL.isdisjoint(tokens) and not _PERSONAL.isdisjoint(_NAMED_PERSONAL.sub("", text).split()):
        return True
    return not _THIRD_PERSON.isdisjoint(tokens) and _has_orphan_pronoun(text, tokens)


def _has_orphan_pronoun(text: str, tokens: list[str]) -> bool:
    """Return whether a "he" has nobody before it, as a quotation's speaker or the subject after an opening phrase."""
    place = next(n for n, token in enumerate(tokens) if token in _THIRD_PERSON)
    before = tokens[:place]
    if found := _UNNAMED_SPEAKER.search(text):
        return found.end() > len(text) - 40 or '"' in text[: found.start() + 1] or len(text[: found.start()]) < 60
    if any(token[0].isupper() and not _CALENDAR.match(token) for token in before[1:]):
        return False
    if not _INTRODUCTION.match(text):
        return place == 2 and tokens[place] == "him"
    if tokens[place] in ("he", "she", "they"):
        is_subject = place <= 3 or before[-1].endswith(",")
        # "After he lost the vote, Ortiz resigned" names him later.
        return is_subject and not (place == 1 and re.search(r", (?:[A-Z]|the )", text))
    return place > 1 and before[-1].endswith(",")


def referents(text: str, terms: Terms) -> set[str]:
    """Return the terms of the nouns, as in "the plan", that another sentence must explain. Repeats need none."""
    return {term for term in terms_of(" ".join(_REFERENCE.findall(text))) if terms.count(term) == 1}
