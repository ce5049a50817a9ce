"""Names the days and months, finds those that a sentence mentions, and decides which is the day of its news."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from socialtl.lang.en.lists import word_list
from socialtl.lang.en.terms import terms_of
from socialtl.text.phrases import Terms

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
    rf"(?<!be )(?<!being )(?:[a-z]{{2,15}}[a-df-z]ed|{'|'.join(word_list('dating.irregular_past'))})|"
    r"was|were|had|did|since"
)
_AUXILIARY = re.compile(r" (?:is|are|has|have|says?|said|was|must|may|can) ")
_VERB = re.compile(rf"\b(?:(?P<future>{_FUTURE})|{_PAST})\b")


_PRESENT = r"is|are|am|be|being|says?|must|may|might|can|should"
_TENSED = re.compile(rf"\b(?:(?P<future>{_FUTURE})|(?P<present>{_PRESENT})|{_PAST})\b")


class Mention(NamedTuple):
    day: date
    kind: MentionKind
    background: bool  # as in "since Monday" or "Monday's quake": the sentence reports something else
    ahead: bool  # its verb points forward
    sure: bool  # its verb is past, and the words can mean no other day
    start: int  # in characters


Mentions = tuple[Mention, ...]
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
    r"[Tt]he|[Aa]n?|his|her|its|their|of|and|and on|or|with)(?: last| early| late| next)? $"
)
_SUBORDINATE = re.compile(
    r"\b(?:after|since|following|which|who|whose|when|where|because|despite|that [a-z]+ed)\b[^,;]*$"
)
_BACKGROUND_AFTER = re.compile(r"['’]s| ?(?:to|through|until|and|[-–]) ?\d")  # or it starts a span
_REACH = 160
_YEAR = re.compile(r"(?<![\d$£€,.-])(?:1[5-9]|20)\d\d(?![\d%]|[,.]\d)")
_UNIT = r"(?:day|week|fortnight|month|year|decade)s?"
# Words beside a date that count it from some other time than the day of writing.
_OFFSET_AFTER = re.compile(
    rf"(?: (?:morning|afternoon|evening|night))?,? (?:(?:\w+ ){{0,3}}{_UNIT}"
    r" (?:ago|earlier|before|later|previously|back)"
    rf"|(?:of |in )?(?:last|that|the (?:previous|following|same|next)) (?:{_UNIT}|spring|summer|autumn|fall|winter)"
    rf"|(?:of|in) (?:(?:early|late|last) )?(?:{MONTH}|\d{{4}})|the \d|(?:before|after) (?:last|next|that))\b"
)
_OFFSET_BEFORE = re.compile(
    rf"(?:{_UNIT} (?:ago|earlier|before|later)|\b(?:[Ll]ast|[Tt]hat) (?:week|month|year)),? (?:on |last )?$"
    r"|\b(?:a|one|that|following|previous|next|the) (?:[a-z]+ )?$"
)
_SET_IN_THE_PAST = re.compile(
    rf"(?:Back i|I)n (?:\w+[ -]){{0,2}}\d{{4}}|(?:Last|That) (?:year|month)"
    rf"|(?:\w+ ){{1,4}}{_UNIT} (?:ago|earlier|later)\b"
)
_OTHER_YEAR = re.compile(
    r"\b(?:(?:[Ll]ast|[Tt]hat|previous|following) year|(?:years?|decades?) (?:ago|earlier|later))\b"
)
_MONTH_AND_YEAR = re.compile(rf"{MONTH}\.?,? (?:\d\d?(?:st|nd|rd|th)?,? )?((?:19|20)\d\d)\b")
_A_YEAR_ON = re.compile(r"\b(?:[Aa]|[Oo]ne) year (?:ago|on\b|after|since)|first anniversary")
_WITH_YEAR = re.compile(r".{0,32}?(?:\d{4}|(?:last|this) year)")
_CONTEXT_SENTENCES = 3  # a year that is named so shortly before a date may be that date's
_RECENT_YEARS = 10
_CHRONICLE_DAYS = 5
_WEEK = 7
_LAST_WEEK = (" last week", " of last week")


def find_mentions(sentences: Sequence[tuple[str, Terms]], published: date, updated: date | None) -> list[Mentions]:
    """Return the days that each of an article's sentences names, given its text and terms."""
    texts = [text for text, _ in sentences]
    found = [
        _mentions(text, published, updated, texts[max(index - _CONTEXT_SENTENCES, 0) : index])
        if _has_cue(text, terms)
        else ()
        for index, (text, terms) in enumerate(sentences)
    ]
    sure = [one for mentions in found for one in mentions if one.sure]
    # A page that tells of most days of the week has been added to for longer than one.
    is_chronicle = len({one.day for one in sure if one.kind == "weekday"}) >= _CHRONICLE_DAYS
    has_dates = any(one.kind == "explicit" for one in sure)
    years = _years_recalled(" ".join(texts), published) if has_dates else set()

    def weighed(one: Mention, text: str) -> Mention:
        lacks_year = one.kind == "explicit" and years - {one.day.year} and not _WITH_YEAR.match(text, one.start)
        return one._replace(sure=False) if lacks_year or (is_chronicle and one.kind == "weekday") else one

    return [tuple(weighed(one, text) for one in mentions) for mentions, text in zip(found, texts, strict=True)]


def _years_recalled(text: str, published: date) -> set[int]:
    """Return the recent years in which an article sets events. A date with no year may be in any of them."""
    years = {int(year) for year in _MONTH_AND_YEAR.findall(text)}
    years |= {published.year - 1} if _A_YEAR_ON.search(text) else set()
    return {year for year in years if 0 < published.year - year <= _RECENT_YEARS}


def _has_cue(text: str, terms: Terms) -> bool:
    return not _CUES.isdisjoint(terms) or any(cue in text for cue in ("May", "his evening", "-0", "-1"))


def _mentions(text: str, published: date, updated: date | None, context: list[str]) -> Mentions:
    mentions = []
    for found in _DATE.finditer(text):
        before = text[max(0, found.start() - _REACH) : found.start()]
        after = text[found.end() : found.end() + _REACH]
        if _NAMED_AFTER.match(after) or _NAMED_BEFORE.search(before[-10:]):
            continue
        tense = _tense(before, after)
        if not (day := _resolve(found, before, after, published, tense == "ahead")):
            continue
        sure = tense == "past" and _is_plain(found, day, published, before, after, context)
        if updated and sure and found["weekday"] and not before.lower().endswith("last "):
            day, sure = _as_updated(day, published, updated)
        kind: MentionKind = "weekday" if found["weekday"] else "relative" if found["relative"] else "explicit"
        mentions.append(Mention(day, kind, _is_background(before, after), tense == "ahead", sure, found.start()))
    return tuple(mentions)


def news_mention(mentions: Mentions, written: date) -> Mention | None:
    """Return the mention that gives the sentence its day, or None in doubt. `written` is the day of the last update.

    "Yesterday" and "today" read right only under the day of publication, so they hold a sentence there.
    """
    told = [one for one in mentions if not one.background and not one.ahead]
    if not told or any(one.kind == "relative" for one in mentions) or not all(one.sure for one in told):
        return None
    latest = max(told, key=lambda one: one.day)
    looks_back = any(latest.day < one.day <= written for one in mentions)
    return None if looks_back or latest.day > written else latest


def _tense(before: str, after: str) -> Literal["past", "ahead"] | None:
    """Guess a date's tense from the nearest verb before it, or else the first one after it."""
    if after.startswith((" that", " it ", " he ", " she ", " they ")) and before.endswith(("said ", "said on ")):
        return "past"
    verbs = list(_TENSED.finditer(before))
    if not (nearest := verbs[-1] if verbs else _TENSED.search(after)):
        return None
    if nearest["future"]:
        return "ahead"
    is_participle = verbs and before[: nearest.start()].endswith(("is ", "are ", "is now ", "are now "))
    return None if nearest["present"] or is_participle else "past"


def _is_plain(found: re.Match[str], day: date, published: date, before: str, after: str, context: list[str]) -> bool:
    """Return whether nothing around the date suggests another week or year than it was read in."""
    if (
        before and after.startswith(":") and not found["weekday"] and not before.lower().endswith("on ")
    ):  # in a list that has lost its line breaks, it dates the next item
        return False
    if found["year"] or found["iso"] or found["relative"]:
        return True
    if found["which_year"]:
        return not _OFFSET_AFTER.match(after)
    is_offset = _OFFSET_AFTER.match(after) and not (found["weekday"] and after.startswith(_LAST_WEEK))
    if is_offset or _SET_IN_THE_PAST.match(found.string):
        return False
    if found["weekday"]:
        is_either = before.lower().endswith("last ") and (published - day).days <= 2  # this week's, or the one before
        return not is_either and not _OFFSET_BEFORE.search(before[-40:])
    around = " ".join([*context, found.string])
    return not _OTHER_YEAR.search(around) and all(int(year) == day.year for year in _YEAR.findall(around))


def _as_updated(day: date, published: date, updated: date) -> tuple[date, bool]:
    """Read a weekday again, since the sentence may have been written at any time up to the update."""
    later = day + timedelta(_WEEK) if day < published else day
    if day == published or later > updated:
        return day, True
    # A report seldom names a weekday that is more than two days old. Long after, an update says nothing of the text.
    is_fresh = (published - day).days > 2 or day > published
    if (updated - published).days < _WEEK and is_fresh and (updated - later).days <= 2:
        return later, True
    return day, False


def _is_background(before: str, after: str) -> bool:
    if before.endswith(("s of ", "s of late ", "s of early ")) and re.search(r"\b[Aa]s of", before[-14:]):
        return False
    return bool(
        _BACKGROUND_AFTER.match(after) or _BACKGROUND_BEFORE.search(before[-20:]) or _SUBORDINATE.search(before)
    )


def _resolve(found: re.Match[str], before: str, after: str, published: date, is_ahead: bool) -> date | None:
    if word := found["relative"]:
        if word == "Today" and before[-2:-1].isalpha():
            return published if before.istitle() else None  # a name, unless this is a headline
        return published + timedelta(_OFFSETS.get(word.lower(), 0))
    if found["weekday"]:
        return _weekday(WEEKDAYS.index(found["weekday"]), before, after, published, is_ahead)
    try:
        if found["iso"]:
            return date.fromisoformat(found["iso"])
        return _calendar_day(found, after, published, is_ahead)
    except ValueError:  # February 30
        return None


def _weekday(weekday: int, before: str, after: str, published: date, is_ahead: bool) -> date:
    back, ahead = (published.weekday() - weekday) % 7, (weekday - published.weekday()) % 7
    if before.endswith(("last ", "Last ", "previous ")):
        return published - timedelta(back or 7)
    if before.endswith(("next ", "Next ", "coming ")):
        return published + timedelta(ahead or 7)
    monday = published - timedelta(published.weekday())
    if after.startswith(_LAST_WEEK):
        return monday + timedelta(weekday - 7)
    if after.startswith((" next week", " of next week")):
        return monday + timedelta(weekday + 7)
    # A past verb with tomorrow's weekday is news from a zone where tomorrow has begun.
    return published + timedelta(ahead if back and (is_ahead or ahead == 1) else -back)


def _calendar_day(found: re.Match[str], after: str, published: date, is_ahead: bool) -> date:
    month, day = MONTH_NUMBERS[found["month"] or found["month_last"]], int(found["day"] or found["day_first"])
    if found["year"]:
        return date(int(found["year"]), month, day)
    if found["which_year"]:
        return date(published.year + {"last": -1, "this": 0, "next": 1}[found["which_year"]], month, day)
    if (month, day) == (9, 11) and published.year > 2001 and re.match(r",? (?:terror|attack|hijack)", after):
        return date(2001, 9, 11)
    # The nearest such day, leaning the way that the verb points.
    lean = 60 if is_ahead else -90
    ordinal = date(2000, month, day).timetuple().tm_yday - published.timetuple().tm_yday
    return date(published.year - round((ordinal - lean) / 365), month, day)


def has_tense(text: str) -> bool:
    """Return whether there is any verb beyond the simple present."""
    return bool(_AUXILIARY.search(text) or _VERB.search(text))
