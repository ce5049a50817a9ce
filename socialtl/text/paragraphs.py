"""Paragraphs, with hard-wrapped lines joined again."""

import re
from itertools import pairwise

_NARROWEST_WRAP, _WIDEST_WRAP = 30, 132
_FINISHED = re.compile(r"[.!?…:][\"'”’)\]]*$")
_LINKS = frozenset("a an the of to in on at by for from with and or that as said".split())
_MONTHS = tuple(f" {month}." for month in "Jan Feb Aug Sept Oct Nov Dec".split())
_LIST_ITEM = re.compile(r"[-*•·▪] |\d\d?[.)] ")


def split_paragraphs(text: str) -> list[str]:
    """A line break ends a paragraph unless the text is hard-wrapped. White space becomes single spaces."""
    lines = [" ".join(line.split()) for line in text.splitlines()]
    width = _wrap_width(lines)
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if before and line and _runs_on(before, line, width):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def _is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-6:]))


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next word would not have fitted, give or take a ragged margin."""
    return len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width


def _wrap_width(lines: list[str]) -> int | None:
    """The margin, if the text is wrapped: its lines break off at about one length, often in mid-sentence."""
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
        return line.endswith(_MONTHS)
    starts_low = following[0].islower() and following.partition(" ")[0].islower()
    return starts_low and (line.endswith(".)") or not _is_finished(line))
