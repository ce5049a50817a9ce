"""Splits news prose into paragraphs and sentences, and marks the sentences that lie inside a longer quotation."""

import re
from itertools import pairwise

from socialtl.lang.en.dating import MONTH, SHORT_MONTHS, WEEKDAY, has_tense
from socialtl.lang.en.lists import word_list
from socialtl.lang.en.terms import STOP_WORDS

_NARROWEST_WRAP, _WIDEST_WRAP = 30, 132
_FINISHED = re.compile(r"[.!?…:][\"'”’)\]]*$")
_LINKS = frozenset(word_list("splitting.links"))
_MONTH_AT_END = tuple(f" {month}." for month in SHORT_MONTHS)
_LIST_ITEM = re.compile(r"[-*•·▪] |\d\d?[.)] ")

# A name or a number follows these, so a capital after them starts no sentence.
TITLES = frozenset(word_list("splitting.titles"))
_SHORT_MONTHS = frozenset(map(str.lower, SHORT_MONTHS))
_BEFORE_NUMBERS = _SHORT_MONTHS.union(word_list("splitting.before_numbers"))
# These can end a sentence, and are taken to when a word follows that usually opens one.
_ABBREVIATIONS = _SHORT_MONTHS.union(word_list("splitting.abbreviations"))
_CAPITALISED_ABBREVIATIONS = frozenset(word_list("splitting.capitalised_abbreviations"))
_OPENERS = frozenset(word_list("splitting.openers"))
_TIMES = frozenset({"a.m", "p.m"})
_AFTER_TIMES = re.compile(rf"{WEEKDAY}|{MONTH}\b|[A-Z]{{2,4}}\b|Eastern|Central|Pacific|Mountain|\(|\d|\w+ time")
_SPEECH_TAG = re.compile(r"(?:[A-Z][\w.'’-]{0,30} ){1,3}(?:asked|said|shouted|yelled|wrote|replied|added)[.,]")
_CANDIDATE = re.compile(r"[.!?…][\"'”’)\]]{0,3} (?=[\"'“‘(\[]{0,3}(?:[^\W_a-z]|[$£€#@]|[a-z][A-Z]))")
_LOST_SPACE = re.compile(r"\.(?<=[a-z]{3}\.)(?:”|\"(?=[A-Z]))?(?=[\"“]?([A-Z][a-z]{0,12})[ ,'’])")
_DOTTED = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]|[A-Z]")
_LAST_WORD = re.compile(r"(?:[^\W_]|[.'’&])*")
_NEXT_WORD = re.compile(r"[\"'“‘(\[]*([^\W_]{0,20})(\.?)")
# A headline or caption that ran into the next sentence when the page was reduced to text.
_RUN_ON = re.compile(
    r" (?=(?:The|An|He|She|There|This|These|But|It|In|On|As|After|At) (?:[a-z]{2}|U\.?[SNK]\b)|(?:The|In|On) [A-Z])"
)
_BEFORE_A_TITLE = re.compile(r"(?i:an|the|of|and|or|to|called|titled|named)|\w*['’]s")
# A capital letter or a company's suffix ends these, and is no initial.
_NAMED_BY_LETTER = re.compile(rf"\b(?i:{'|'.join(word_list('splitting.named_by_letter'))}) [A-Z]$")
_COMPANY = frozenset({"Inc", "Corp", "Co", "Ltd", "Plc"})
_PLURAL_SUBJECT = re.compile(r"[A-Z][a-z]+s [a-z]+ ")
_BEFORE_NAMES = frozenset(word_list("splitting.before_names"))
_SHORTEST_HEADLINE = 4  # words
_LONGEST_HEADLINE = 200  # characters
_REACH = 24
_MOST_STOPS = 200  # in what may be a few sentences with their spaces lost
CLOSERS = "\"'”’)]"
_MARK = re.compile(r"""["“”‘’']""")
_DOUBLE_MARK = re.compile('["“”]')
_BEFORE_OPENING = " ([—–"
_LONGEST_QUOTATION = 12  # lines that a quotation may run over without a mark


def split_paragraphs(text: str) -> list[str]:
    """Split at line breaks, unless the text is hard-wrapped. White space becomes single spaces."""
    lines = [" ".join(line.split()) for line in text.splitlines()]
    width = _wrap_width(lines)
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if before and line and _runs_on(before, line, width):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def join_broken_lines(lines: list[str]) -> list[str]:
    """Return the paragraphs in the lines of one HTML block, where a line break may fall in mid-sentence."""
    paragraphs = [[lines[0]]]
    for line, following in pairwise(lines):
        first, last = following.partition(" ")[0], line.rpartition(" ")[2]
        is_open = last in _LINKS or last.endswith(",") or (last.endswith(".") and last[:-1].lower() in TITLES)
        goes_on = first.islower() or (has_tense(line) and first not in _OPENERS and not first.isupper())
        if (is_open or (goes_on and not _is_finished(line))) and not _LIST_ITEM.match(following):
            paragraphs[-1].append(following)
        else:
            paragraphs.append([following])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-6:]))


def _is_full(line: str, following: str, width: int) -> bool:
    """Return whether the next word would not have fitted, give or take a ragged margin."""
    return len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width


def _wrap_width(lines: list[str]) -> int | None:
    """Return the margin, if the text is wrapped: its lines break off at about one length, often in mid-sentence."""
    width = max((len(line) for line in lines if " " in line), default=0)
    if not _NARROWEST_WRAP <= width <= _WIDEST_WRAP:
        return None
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    broken = [(line, following) for line, following in breaks if not _is_finished(line)]
    full = [(line, following) for line, following in broken if _is_full(line, following, width)]
    # A list of headlines has unfinished lines of one length too, but no sentence in it ever ends.
    is_prose = any(map(_is_finished, lines)) or any(following[0].islower() for _, following in full)
    mid_sentence = any(following[0].islower() or line.rpartition(" ")[2] in _LINKS for line, following in full)
    return width if is_prose and (mid_sentence or len(full) >= 2) and 3 * len(full) >= len(breaks) else None


def _runs_on(line: str, following: str, width: int | None) -> bool:
    if _LIST_ITEM.match(following) and (not width or following[0] != "-" or _is_finished(line)):
        return False
    if width and _is_full(line, following, width):
        return True
    if following[0].isdigit():
        return line.endswith(_MONTH_AT_END)
    starts_low = following[0].islower() and following.partition(" ")[0].islower()
    return starts_low and (line.endswith(".)") or not _is_finished(line))


def split_sentences(paragraph: str) -> list[str]:
    """Return the sentences of a paragraph whose white space is single spaces."""
    sentences, start = [], 0
    for found in _CANDIDATE.finditer(paragraph):
        if _is_boundary(paragraph, start, found.start(), found.end()):
            sentences.append(paragraph[start : found.end() - 1])
            start = found.end()
    sentences.append(paragraph[start:])
    return [part for sentence in sentences for whole in _split_lost_spaces(sentence) for part in _split_run_ons(whole)]


def _split_lost_spaces(sentence: str) -> list[str]:
    if not 2 <= sentence.count(".") <= _MOST_STOPS:
        return [sentence]
    cuts = []
    for found in _LOST_SPACE.finditer(sentence):
        closes = found[0] == ".”" or (found[0] == '."' and sentence.count('"', 0, found.end()) % 2 == 0)
        if closes or found[1] in _OPENERS:
            cuts.append(found.end() if closes else found.start() + 1)
    return [sentence[start:end] for start, end in pairwise([0, *cuts, len(sentence)])]


def _split_run_ons(sentence: str) -> list[str]:
    parts, start = [], 0
    for found in _RUN_ON.finditer(sentence):
        before = sentence[max(start, found.start() - _REACH) : found.start()].rpartition(" ")[2]
        following = sentence[found.end() : found.end() + 8].partition(" ")[2]
        # "The weekly The Ledger" is a name.
        is_early = start == 0 and found.start() < _LONGEST_HEADLINE
        is_title = following[:1].isupper() and not (is_early and _is_headline(sentence[: found.start()]))
        is_name = is_title or _BEFORE_A_TITLE.fullmatch(before)
        if before[-1:].isalnum() and found.start() - start > _REACH and not is_name:
            parts.append(sentence[start : found.start()])
            start = found.end()
    return [*parts, sentence[start:]]


def _is_headline(text: str) -> bool:
    """Return whether the text could be a headline in sentence case, ending in nothing that could introduce a name."""
    words = text.split()
    if not words or words[-1].lower() in _BEFORE_NAMES or words[-1].endswith(("ed", "ing")):
        return False
    return (
        words[-1].lower() not in STOP_WORDS
        and "," not in text
        and len(words) >= _SHORTEST_HEADLINE
        and not text.istitle()
    )


def _is_boundary(text: str, start: int, mark: int, following: int) -> bool:
    backwards = _LAST_WORD.match(text[max(start, mark - _REACH) : mark][::-1])
    ahead = _NEXT_WORD.match(text, following)
    assert backwards and ahead
    word = backwards[0][::-1].lstrip("'’")
    is_closed = following - mark > 2
    opens = (ahead[1] in _OPENERS and not (len(ahead[1]) == 1 and ahead[2])) or text[following] in '"“'
    if ahead[1][:1].islower() and ahead[1].islower():
        return False
    if text[mark] in "!?":
        return not (is_closed and _SPEECH_TAG.match(text, following)) and (word != "Yahoo" or opens)
    if text[mark] == "…" or word.endswith(".") or text[mark - 2 : mark] == ". ":
        return opens and ahead[1] != "I"
    if is_closed:
        return opens or text[mark + 1] not in ")]" or not _is_abbreviation(word)
    if word.isdigit() and len(word) <= 2 and mark - len(word) == start:
        return False  # the number of a list item
    if len(word) == 1 and _NAMED_BY_LETTER.search(text[max(start, mark - _REACH) : mark]):
        return True
    if word in _COMPANY and _PLURAL_SUBJECT.match(text, following):
        return has_tense(text[max(start, mark - _LONGEST_HEADLINE) : mark])
    return _ends_after(word, text[following : following + _REACH], opens)


def _ends_after(word: str, ahead: str, opens: bool) -> bool:
    folded = word.lower()
    if folded in TITLES and word != "V" and (word[0].isupper() or folded in ("v", "vs", "e.g", "i.e", "cf", "approx")):
        return opens and folded in ("st", "dr")
    if folded in _BEFORE_NUMBERS and ahead[0].isdigit():
        return False
    if folded in _TIMES:
        return not _AFTER_TIMES.match(ahead)
    return opens or not _is_abbreviation(word)


def _is_abbreviation(word: str) -> bool:
    if word in _CAPITALISED_ABBREVIATIONS or _DOTTED.fullmatch(word):
        return True
    return word.lower() in _ABBREVIATIONS and (word[0].isupper() or word == "etc")


def mark_quoted(sentences: list[str], starts_open: bool = False) -> tuple[list[bool], bool]:
    """Return whether a quotation is open where each sentence starts or ends, and whether one stays open after all."""
    quoted: list[bool] = []
    opener = '"' if starts_open else ""
    unclaimed = 0  # the first sentence that a closing mark with no opening one reaches back to
    for index, sentence in enumerate(sentences):
        is_piece = bool(opener)
        for found in _MARK.finditer(sentence):
            mark, place = found[0], found.start()
            before = sentence[place - 1] if place else " "
            if mark in "'‘’":
                # Most single marks are apostrophes, so only the plainest uses count.
                ends_word = not sentence[place + 1 : place + 2].isalnum()
                if not opener and mark != "’" and not place and sentence[1:2].isupper():
                    opener = "'"
                elif opener == "'" and ends_word and (index == unclaimed or before in ".,!?"):
                    opener, unclaimed = "", index + 1
            elif opener == '"':
                if mark != "“":
                    opener, unclaimed = "", index + 1
            elif not opener and _opens(sentence, place):
                opener = '"'
            elif not opener and not before.isdigit():
                quoted[unclaimed:] = [True] * len(quoted[unclaimed:])
                is_piece, unclaimed = True, index + 1
        quoted.append(is_piece or bool(opener))
    return quoted, opener == '"'


def is_closed_later(paragraphs: list[str], first: int) -> bool:
    """Return whether the next mark closes a quotation, which with one sentence a line spans several paragraphs."""
    for paragraph in paragraphs[first : first + _LONGEST_QUOTATION]:
        if found := _DOUBLE_MARK.search(paragraph):
            return not _opens(paragraph, found.start())
    return False


def _opens(text: str, place: int) -> bool:
    return text[place] == "“" or (text[place] == '"' and (not place or text[place - 1] in _BEFORE_OPENING))
