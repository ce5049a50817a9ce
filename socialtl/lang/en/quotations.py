"""Which sentences are pieces of a longer quotation."""

import re

_MARK = re.compile(r"""["“”‘’']""")
_DOUBLE_MARK = re.compile('["“”]')
_BEFORE_OPENING = " ([—–"
_LONGEST_QUOTATION = 12  # lines that a quotation may run over without a mark


def mark_quoted(sentences: list[str], starts_open: bool = False) -> tuple[list[bool], bool]:
    """For each sentence of a paragraph, whether a quotation is open where it starts or ends; and if one stays open."""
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
                if not opener and mark != "’" and not place and sentence[1:2].isupper():
                    opener = "'"
                elif (
                    opener == "'"
                    and not sentence[place + 1 : place + 2].isalnum()
                    and (index == unclaimed or before in ".,!?")
                ):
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
    """Whether the next mark closes a quotation. With one sentence a line, a quotation spans several paragraphs."""
    for paragraph in paragraphs[first : first + _LONGEST_QUOTATION]:
        if found := _DOUBLE_MARK.search(paragraph):
            return not _opens(paragraph, found.start())
    return False


def _opens(text: str, place: int) -> bool:
    return text[place] == "“" or (text[place] == '"' and (not place or text[place - 1] in _BEFORE_OPENING))
