"""Text that belongs to the page and not to the report: datelines, bylines, captions, prompts."""

import re

_DASH = r"(?:--?|[–—]|_)"
_AGENCY = r"\((?:Reuters|AP|AFP|CNN[\w.]{0,10}|UPI|Xinhua|Bloomberg|dpa|PA|AAP|[A-Z]{3,5})\)"
_PLACE = r"[A-Z][A-Z.'’-]{2,20}(?: [A-Z][A-Z.'’-]{0,20}){0,5}(?:, [A-Z][\w.]{1,20}(?: [A-Z\d][\w.]{0,20}){0,2}){0,2}"
_DATELINE = re.compile(
    rf"(?:.{{0,300}}?\((?:Reuters|AP|AFP|CNN)\) ?{_DASH} ?|[^.!?]{{0,60}}?{_AGENCY} ?{_DASH} ?|\(CNN\) ?|"
    rf"{_PLACE}(?: {_DASH} | ?(?:--|—) ?))(?=[\"“'‘]?[A-Z\d])"
)
_FURNITURE = re.compile(
    r"^(?:By [A-Z]\w+ [A-Z]|(?:Photo|Photograph|Image|Video|Credit|Source|Related|Read more|Watch|Advertisement)\b:?)|"
    r"(?i:click here|sign up for|subscribe to|all rights reserved|getty images|follow us on|contributed (?:to this )?report)"
    r"|https?://|www\.|©| \| "
)


def without_dateline(paragraph: str) -> str:
    found = _DATELINE.match(paragraph)
    return paragraph[found.end() :] if found else paragraph


def is_furniture(text: str) -> bool:
    return bool(_FURNITURE.search(text))
