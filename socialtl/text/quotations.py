"""Which sentences are pieces of a longer quotation."""

import re

_MARK = re.compile(r"""["“”]|(?<![^\s(\[])[‘'](?=[A-Z])|(?<=[.,!?])[’'](?!\w)""")


def mark_quoted(sentences: list[str]) -> list[bool]:
    """For each sentence of a paragraph, whether a quotation is open where it starts or ends."""
    quoted = []
    opener = ""
    unclaimed = 0  # the first sentence that a closing mark with no opening one reaches back to
    for index, sentence in enumerate(sentences):
        is_piece = bool(opener)
        for found in _MARK.finditer(sentence):
            mark, place = found[0], found.start()
            is_double = mark in '"“”'
            opens = mark in "“‘" or (mark not in "”’" and (place == 0 or sentence[place - 1] in " ([—–"))
            if opener and is_double == (opener in '"“'):
                opener, unclaimed = opener if mark == "“" else "", index + 1
            elif not opener and opens:
                opener = mark
            elif not opener and is_double and not sentence[place - 1].isdigit():
                quoted[unclaimed:] = [True] * len(quoted[unclaimed:])
                is_piece, unclaimed = True, index + 1
        if opener in ("'", "‘") and not sentence.startswith(opener) and not is_piece:
            opener = ""  # a name or phrase in single marks, whose end looks like an apostrophe
        quoted.append(is_piece or bool(opener))
    return quoted
