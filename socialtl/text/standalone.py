"""Whether a sentence or a title can be read with nothing around it."""

import re

_DANGLING = re.compile(
    r"(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|But|And|Or|So|Yet|However|Also|Still|Instead|Such|I|We)\b"
)


def stands_alone(text: str) -> bool:
    return not _DANGLING.match(text) and text.rstrip("\"'”’)").endswith((".", "!"))


def title_states_something(title: str) -> bool:
    return len(title.split()) >= 3 and "?" not in title and not _DANGLING.match(title)
