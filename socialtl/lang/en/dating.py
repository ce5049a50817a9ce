"""Names the days and months, and finds those that a sentence mentions, counting from its day of publication."""

import re
from datetime import date, timedelta
from typing import Literal, NamedTuple

from socialtl.lang.en.lists import word_list
from socialtl.lang.en.terms import terms_of

WEEKDAYS, MONTHS = word_list("dating.weekdays"), word_list("dating.months")
SHORT_MONTHS = word_list("dating.short_months")
MONTH_NUMBERS = {
    name: number for number, month in enumerate(MONTHS, 1) for name in (month, *SHORT_MONTHS) if month.startswith(name)
}

# Patterns that match one name, with a capital.
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
MONTH = f"(?:{'|'.join(sorted(MONTH_NUMBERS, key=len, reverse=True))})"

WEEKDAY_TERMS = frozenset(terms_of(" ".join(WEEKDAYS)))
DAY_TERMS = WEEKDAY_TERMS.union(terms_of("yesterday today tonight tomorrow"))
MONTH_TERMS = frozenset(terms_of(" ".join(MONTH_NUMBERS)))
MentionKind = Literal["explicit", "weekday", "relative"]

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


class Mention(NamedTuple):
    day: date
    kind: MentionKind
    background: bool  # as in "since Monday" or "Monday's quake": the sentence reports something else


_OFFSETS = {"yesterday": -1, "last night": -1, "tomorrow": 1}

_NOT_A_QUANTITY = (
    r"(?![.,:]?\d|\w|%|-(?:year|month|day|hour|point)"
    r"|\ (?:per\ ?cent|[mb]illion|thousand|people|miles|years|months|days|times)\b)"
)
_DATE = re.compile(
    rf"""\b(?:
        (?:{WEEKDAY},?\ \(?)?(?:
            (?P<month>{MONTH})\.?\ (?:the\ (?=\d\d?[a-z]))?(?P<day>\d\d?)(?:st|nd|rd|th)?{_NOT_A_QUANTITY}
          | (?:the\ (?=\d\d?[a-z]{{2}}\ of))?(?<![$£€.,:])(?P<day_first>\d\d?)(?:st|nd|rd|th)?
            \ (?:of\ )?(?P<month_last>{MONTH})\b(?!\.?\ \d\d?\b)
        )(?:\.?,?\ (?P<year>(?:18|19|20)\d\d)\b|,?\ (?P<which_year>last|next|this)\ year)?
      | (?P<iso>(?:19|20)\d\d-\d\d-\d\d)\b
      | (?P<weekday>{WEEKDAY})\b
      | (?P<relative>[Yy]esterday|[Tt]oday|[Tt]onight|[Tt]omorrow|[Ll]ast\ night
          | [Tt]his\ (?:morning|afternoon|evening))\b
    )""",
    re.VERBOSE,
)
# The terms that every date has one of. Most sentences have none, and are spared the search.
_CUES = DAY_TERMS | MONTH_TERMS | set(terms_of("night morning afternoon"))
_NAMED_BEFORE = re.compile(
    r"(?:Black|Good|Bloody|Super|Easter|Palm|Ash|Cyber|Shrove|Maundy|USA|Russia|India|Mail on|[Ee]very|[Ee]ach|"
    r"\b(?:first|second|third|any)) $"
)
_NAMED_AFTER = re.compile(
    r" (?:Times|Telegraph|Mirror|Express|Herald|Post|Independent|Night|Morning|[Ss]chool|[Pp]rogramme|[Ss]how|Movement|"
    r"Brigade|Bridge|Street|Square)\b"
)
_BACKGROUND_BEFORE = re.compile(
    r"\b(?:[Ss]ince|[Uu]ntil|till|[Bb]efore|[Aa]fter|[Ff]rom|[Bb]etween|[Bb]y|through|than(?: on)?|ahead of|for|to|"
    r"[Tt]he|[Aa]n?|his|her|its|their|of|and|or|with)(?: last| early| late| next)? $"
)
_SUBORDINATE = re.compile(
    r"\b(?:after|since|following|which|who|whose|when|where|because|despite|that [a-z]+ed)\b[^,;]*$"
)
_POSSESSIVE = ("'s", "’s")
_REACH = 160


def find_mentions(text: str, terms: tuple[str, ...], published: date) -> tuple[Mention, ...]:
    if _CUES.isdisjoint(terms) and not any(cue in text for cue in ("May", "his evening", "-0", "-1")):
        return ()
    mentions = []
    for found in _DATE.finditer(text):
        before = text[max(0, found.start() - _REACH) : found.start()]
        after = text[found.end() : found.end() + _REACH]
        if _NAMED_AFTER.match(after) or _NAMED_BEFORE.search(before[-10:]):
            continue
        if day := _resolve(found, before, after, published):
            kind: MentionKind = "weekday" if found["weekday"] else "relative" if found["relative"] else "explicit"
            mentions.append(Mention(day, kind, _is_background(before, after)))
    return tuple(mentions)


def day_of_news(mentions: tuple[Mention, ...], published: date) -> date:
    """Return the latest past day on which the sentence says that something happened, or else the publication day.

    "Yesterday" and "today" read right only under the publication day, so they hold a sentence there.
    """
    if any(mention.kind == "relative" for mention in mentions):
        return published
    days = [mention.day for mention in mentions if not mention.background and mention.day <= published]
    return max(days, default=published)


def _is_background(before: str, after: str) -> bool:
    if before.endswith(("s of ", "s of late ", "s of early ")) and re.search(r"\b[Aa]s of", before[-14:]):
        return False
    return after.startswith(_POSSESSIVE) or bool(_BACKGROUND_BEFORE.search(before[-20:]) or _SUBORDINATE.search(before))


def _resolve(found: re.Match[str], before: str, after: str, published: date) -> date | None:
    if word := found["relative"]:
        if word == "Today" and before[-2:-1].isalpha():
            return published if before.istitle() else None  # a name, unless this is a headline
        return published + timedelta(_OFFSETS.get(word.lower(), 0))
    if found["weekday"]:
        return _weekday(WEEKDAYS.index(found["weekday"]), before, after, published)
    try:
        if found["iso"]:
            return date.fromisoformat(found["iso"])
        return _calendar_day(found, before, after, published)
    except ValueError:  # February 30
        return None


def _weekday(weekday: int, before: str, after: str, published: date) -> date:
    back, ahead = (published.weekday() - weekday) % 7, (weekday - published.weekday()) % 7
    if before.endswith(("last ", "Last ", "previous ")):
        return published - timedelta(back or 7)
    if before.endswith(("next ", "Next ", "coming ")):
        return published + timedelta(ahead or 7)
    monday = published - timedelta(published.weekday())
    if after.startswith((" last week", " of last week")):
        return monday + timedelta(weekday - 7)
    if after.startswith((" next week", " of next week")):
        return monday + timedelta(weekday + 7)
    return published + timedelta(ahead if back and looks_ahead(before, after) else -back)


def _calendar_day(found: re.Match[str], before: str, after: str, published: date) -> date:
    month, day = MONTH_NUMBERS[found["month"] or found["month_last"]], int(found["day"] or found["day_first"])
    if found["year"]:
        return date(int(found["year"]), month, day)
    if found["which_year"]:
        return date(published.year + {"last": -1, "this": 0, "next": 1}[found["which_year"]], month, day)
    if (month, day) == (9, 11) and published.year > 2001 and re.match(r",? (?:terror|attack|hijack)", after):
        return date(2001, 9, 11)
    # The nearest such day, leaning the way that the verb points.
    lean = 60 if looks_ahead(before, after) else -90
    ordinal = date(2000, month, day).timetuple().tm_yday - published.timetuple().tm_yday
    return date(published.year - round((ordinal - lean) / 365), month, day)


def looks_ahead(before: str, after: str) -> bool:
    """Return whether a date lies ahead, by the nearest verb before it or else the first one after it."""
    if after.startswith((" that", " it ", " he ", " she ", " they ")) and before.endswith(("said ", "said on ")):
        return False
    verbs = list(_VERB.finditer(before))
    nearest = verbs[-1] if verbs else _VERB.search(after)
    return bool(nearest and nearest["future"])


def has_tense(text: str) -> bool:
    """Return whether there is any verb beyond the simple present."""
    return bool(_AUXILIARY.search(text) or _VERB.search(text))
