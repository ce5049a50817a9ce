"""Text that belongs to the page and not to the report: datelines, bylines, credits, prompts and notices."""

import re

from socialtl.lang.en.dating import MONTH
from socialtl.lang.en.lists import phrase_lists
from socialtl.lang.en.splitting import join_broken_lines, split_sentences
from socialtl.lang.en.terms import terms_in, terms_of
from socialtl.text.html import has_markup, paragraphs_of, unescaped
from socialtl.text.phrases import Terms

_DASH = r"(?:--?|[–—―]|_)"
_PLACE = (
    r"[A-Z][A-ZÀ-Þ.'’/-]{1,30}(?: [A-Z][A-ZÀ-Þ.'’/-]{0,30}){0,5}"
    r"(?:, [A-Z][\w.'’-]{1,20}(?: [A-Za-z\d][\w.]{0,20}){0,3}){0,2}"
)
_OUTLET = r"\((?:Reuters|AP|AFP|UPI|Xinhua|Bloomberg|dpa|CNN[\w. ]{0,12})\)"
_NAME = r"[A-Z][\w.'’-]{1,20}(?: [A-Z][\w.'’-]{0,20}){1,3}"
_HALF, _ZONE = r"(?:AM|PM|am|pm)", r"(?:GMT|BST|UTC|[ECMP][SD]?T)"
_TEXT_FOLLOWS = r"(?=[\"“'‘]?[A-Z\d]|$)"
_OPENING = re.compile(
    rf"(?:(?!(?:[A-Z.]{{2,4}}(?<![A-Z]{{4}})|NATO|OPEC|ASEAN) [-–] )"
    rf"{_PLACE}(?: \([A-Z][\w ./-]{{1,30}}\))?(?: {_DASH}(?: |$)| ?(?:--|[—―]) ?)"
    rf"|By {_NAME}(?: and {_NAME})?(?: {_DASH} |, (?:CNN|Reuters|Associated Press) )"
    rf"|\d\d?[:.]?\d\d ?(?:[ap]\.?m\.?)?(?: ?{_ZONE})?(?<!\d{{3}})(?:: | {_DASH} (?!\d))"
    r"|(?:0\d|1[0-7]|2[1-3])[0-5]\d:? (?=(?:An?|The) )"
    rf"|\(By {_NAME} -- [\w .]{{2,40}}\) |{_OUTLET} ?|[-*•·▪►] ){_TEXT_FOLLOWS}"
)
# Badly extracted pages run the headline, the byline and a time stamp into the first sentence.
_CREDIT_LINE = re.compile(rf"{_OUTLET} ?(?:{_DASH} ?|(?<=\(CNN\))|(?<=\(CNN\) )){_TEXT_FOLLOWS}")
_TIME_STAMP = re.compile(
    rf"(?:19|20)\d\d[,;:]? (?:Last updated at |- |at )?\d\d?[:.]\d\d ?(?:{_HALF}(?: {_ZONE})?|{_ZONE})(?: Help)?(?: |$)"
    r"|pdated at \d\d:\d\d \w{2,3},? \w{6,9}, \d\d? \w{3,9} \d{4}(?: |$)"
)
_HEAD_CHARACTERS = 400

_LABELS = "|".join(sorted(phrase_lists("furniture")["labels"]))
_PAGE_OPENING = re.compile(
    rf"[(\[]?(?:(?i:{_LABELS})(?: ?[:|]|\.\.\.| -+ )"
    rf"|By {_NAME}(?:$|\.$|,? (?:and [A-Z]|BBC|CNN|Associated|Reuters|Staff|for [A-Z])|, [A-Z][\w ]{{2,40}}\.?$)"
    r"|(?:Photo|Photograph|Image|Illustration|Video|Reporting|Additional reporting|Writing|Editing|Edited"
    r") by [A-Z]|(?:Supported|Sponsored|Presented|Produced) by [A-Z][^,]{1,40}$"
    r"|(?:Photo c|Image c|C)ourtesy of [A-Z]"
    r"|Posted by |Photograph no |THIS IS A RUSH|[A-Z][A-Z.'-]{2,20}(?: [A-Z.'-]{2,20}){0,3}, [A-Z ,.'-]{5,60}: "
    r"|(?:Image|Media|Photo|Video) (?:caption|copyright|source|credit|playback)|Copyright (?:\(c\) )?\d{4}"
    r"|(?:Advertisement|ADVERTISEMENT|Sponsored|Supported by|Comments|Share|Print|Subscribe|Loading)\W{0,3}$"
    r"|(?:Click|Tap|Subscribe|Sign (?:up|in)|Log in|Scroll|Skip|Listen|Write) (?:to|for|on|with|down)\b"
    r"|(?:Click|Tap|Subscribe|Sign (?:up|in)|Log in|Register|Download|Follow|Share|Gift|Read|Watch|Listen|View|See"
    r"|Visit|Join|Support|Send|Tell|Email|E-mail|Contact|Get|Learn|Find out|Check out|Continue)"
    r" (?:here|us|our|this(?! week| month| year)|more|the|how|why|what|your|reading|full|live|me)\b"
    rf"|(?:AP |Reuters )?{MONTH}\.? \d\d?(?:, \d{{4}})?: (?=This (?:image|photo)|An? )|Full story"
    rf"|(?:[\w ]{{2,20}}['’]s )?{_NAME} reports(?:\.$| from [A-Z]| for [A-Z])"
    r"|Please |Here(?:'s|’s| is| are) |This (?:article|story|report|post|video|content|material|page|site|website) "
    r"|An? (?:earlier |previous )?version of this|Thanks? (?:you )?for (?:reading|subscribing))"
)
# A phrase is looked for only in a sentence that has its last term.
_PHRASES_BY_TERM: dict[str, list[str]] = {}
for _phrase in phrase_lists("furniture")["phrases"]:
    _PHRASES_BY_TERM.setdefault(terms_of(_phrase)[-1], []).append(_phrase)
_CUES = frozenset(_PHRASES_BY_TERM)
_PAGE_MARKS = ("©", "»", " | ", "{", "(ID:", "REUTERS/", "Credit...", "Photograph: ", "(Photo", "(Published ")
_PICTURE = re.compile(
    r"[,(] ?(?:(?:far |second |third |top |bottom )?(?:from )?(?:left|right)|cent(?:er|re)|pictured|above|[LRClr])[,)]"
    r"|\b(?:is|are) (?:pictured|seen (?:here|in this))|\b(?:seen|shown|pictured) (?:here|above|below)"
    r"|\bThis (?:\w{1,12} ){0,3}(?:photo|image|picture)\b.{0,100} shows"
    r"|\b[Ii]n this (?:[\w.,]{1,12} ){0,5}(?:photo|photograph|image|picture)\b"
    r"|\bposes? for (?:a )?(?:photo|portrait|picture)"
)
_PICTURE_CUES = frozenset(terms_in("furniture.picture_cues"))
_CREDITS = ("Photo", "(Photo", "Credit", "(AP Photo", "AP Photo", "REUTERS/", "Image", "Picture", "Getty", "(Published")

_PROMPT = re.compile(
    r"(?:(?:gift|share|save|print|e-?mail|listen to) (?:this|the|full) (?:full )?(?:article|story|post|page)"
    r"|share(?: this| on \w+)?|advertisement|skip advertisement|(?:continue|keep) reading(?: the main story)?"
    r"|read more|story continues below(?: advertisement)?|\W*permalink)\W*"
    r"|the post .{1,300} (?:appeared first|first appeared) on .{1,100}",
    re.I,
)
_CUT_OFF = re.compile(r"\[?(?:\.\.\.|…)\]?(?:\s(?:read more|continue reading).{0,200})?$", re.I)


def html_to_text(html: str) -> str:
    """Return an article's paragraphs, without headings, captions, navigation or prompts to share."""
    if "<" not in html and has_markup(once := unescaped(html)):  # it was escaped twice
        html = once
    paragraphs = (text for block in paragraphs_of(html, whole=False) for text in join_broken_lines(block.split("\n")))
    return unescaped("\n\n".join(text for text in paragraphs if not _PROMPT.fullmatch(text)))


def without_cut_off(summary: str) -> str:
    """Return a feed's summary without its last sentence, if an ellipsis or "Read more" cuts that short."""
    if not (mark := _CUT_OFF.search(summary, max(len(summary) - 300, 0))):
        return summary
    *paragraphs, last = summary[: mark.start()].split("\n")
    # With a word after it, a last sentence that is whole is split off like the others.
    return "\n".join([*paragraphs, " ".join(split_sentences(" ".join([*last.split(), "Next"]))[:-1])]).strip()


def without_dateline(paragraph: str) -> str:
    """Return the paragraph from where its first sentence starts."""
    head = paragraph[:_HEAD_CHARACTERS]
    if ("(" in head and (found := _CREDIT_LINE.search(head))) or (found := _TIME_STAMP.search(head)):
        rest = paragraph[found.end() :]
        paragraph = paragraph if rest[:1].islower() else rest
    for _ in range(2):  # a byline, then a dateline
        if not (found := _OPENING.match(paragraph)):
            break
        paragraph = paragraph[found.end() :]
    return paragraph


def is_furniture(text: str, terms: Terms) -> bool:
    if _PAGE_OPENING.match(text) or any(map(text.__contains__, _PAGE_MARKS)):
        return True
    if _CUES.isdisjoint(terms):
        return False
    folded = text.lower()
    return any(phrase in folded for cue in _CUES.intersection(terms) for phrase in _PHRASES_BY_TERM[cue])


def is_caption(text: str, terms: Terms, following: str) -> bool:
    """Return whether the sentence describes a picture. `following` is the next one in its paragraph."""
    if following.startswith(_CREDITS) and is_furniture(following, terms_of(following)):
        return True
    return not _PICTURE_CUES.isdisjoint(terms) and bool(_PICTURE.search(text))
