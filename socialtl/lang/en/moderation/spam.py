"""Finds contact details, links, sales talk, and text that says nothing."""

import re
import unicodedata

from socialtl.lang.en.moderation.normalising import NormalisedComment, any_listed, any_of
from socialtl.lang.en.terms import STOP_WORDS, is_supported

_DIGITS = {word: str(digit) for digit, word in enumerate("zero one two three four five six seven eight nine".split())}
_DIGIT_WORD = any_of(*_DIGITS)
_ENDINGS = r"(?:com|org|net|edu|gov|info|biz|io|co|uk|ca|ru|cn|xyz|ly|app|example)"
_AT = r"(?:@| @ | ?[(\[{<] ?(?:at|@) ?[)\]}>] ?)"
_SPOKEN_DOT = r"(?: dot | ?[(\[{<] ?(?:dot|\.) ?[)\]}>] ?)"
_MAIL_HOSTS = r"(?:g ?mail|hotmail|yahoo|outlook|proton ?mail|icloud|aol)"
_APPS = (
    r"(?:whats ?app|telegram|signal|wechat|snapchat|snap|instagram|insta|ig|kik|skype|discord|viber|cash ?app|venmo)"
)
_CONTACT = any_of(
    rf"[a-z]{{1,30}}[_\d]\w* (?:on|at) {_MAIL_HOSTS}|(?:follow|find|message|reach|add) (?:me|us) @\w+",
    rf"\w[\w.+-]{{0,63}}{_AT}[\w-]{{1,63}}(?:\.|{_SPOKEN_DOT}| \. )[a-z]{{2,}}",
    rf"\w+ at [\w-]+(?:{_SPOKEN_DOT}| \. ){_ENDINGS}|\w+(?:{_AT}){_MAIL_HOSTS}|\w+ at {_MAIL_HOSTS}[ .]+com",
    r"\(?\d{3}\)?[ .\-–/]{0,3}\d{3}[ .\-–/]{1,3}\d{4}|\+\d(?:[ .\-()]{0,2}\d){7,14}|\(?0\d(?:[ .\-)]{0,2}\d){8,10}",
    r"\d{10,11}(?<!0000)|\d(?:[ \-]{1,3}\d){6,}|\d(?:\.\d){6,}|1-8\d\d-[a-z\d-]{7,9}",
    r"(?:call|text|phone|ring|tel|cell|number)(?: \w+){0,3}:? \d{3}[ .\-]\d{4}",
    r"\d{3}-\d\d-\d{4}|(?:[3-6]\d{3})(?:[ -]\d{4}){3}",  # social security and card numbers
    r"(?:lives?|living|resides?|address is|house is|home is|home|house|find (?:him|her|me)) (?:at "
    r"|on )?\d{1,5}[a-z]? (?:\w+ ){1,3}(?:street|st|avenue|ave|road|rd|lane|ln|drive|dr|court|way|boulevard|blvd"
    r"|close|place|terrace)",
    r"\d{1,5} (?:\w+ ){1,3}(?:street|st|avenue|ave|road|rd|lane|drive)[.,]* (?:apt|apartment|flat|unit)",
    rf"{_APPS}(?: me| id| handle)?(?: is| at| on)?(?::? ?[@+$]\w+|: ?\w+[_\d]\w*)|(?:dm|message|text|add|contact"
    rf"|reach|follow|find) (?:me|him|her|us) (?:on|via|at) (?:{_APPS}|@\w+)",
)
_LINK = any_of(
    r"[\w-]{2,63}\.(?:xyz|biz|ru|icu|tk|example)",
    r"(?:h[tx]{2}ps?|ftp)://\S+|www\.\S+|t\.me/\S+",
    rf"[a-z\d][\w-]{{0,62}}(?:\.[a-z]{{2,6}}/\w+|{_SPOKEN_DOT}{_ENDINGS}(?! (?:bubble|boom|bust|crash"
    r"|era))(?<!the dot com))",
)
_SALES_PITCH = any_of(
    r"(?<!not )(?<!n't )click (?:here|below|(?:on )?(?:the|my|this) link)|link in (?:my )?(?:bio|profile)|"
    r"(?:promo|discount|coupon|referral) code|use (?:my )?code",
    r"(?:check out|visit|subscribe to|follow|see) (?:my|our) (?:new )?(?:channel|blog|site|website|page|profile"
    r"|store|shop|podcast)",
    r"(?:dm|inbox|pm|whatsapp) me|(?:message|contact|text|email) (?:me|him|her|us) (?:now|today|for (?:details"
    r"|more|info))|ask me how(?! i)",
    r"(?:make|makes|making|made|earn|earns|earning|earned|paid)(?: \w+){0,3} [$£€]?\d[\d,.]*k?\+?(?: dollars)?"
    r"(?: ?/ ?| (?:a|an|per|every|last|in one|in a) )(?:hour|day|week|month)(?: \w+){0,4} (?:online|from home"
    r"|at home|laptop|computer|internet)",
    r"(?:double|triple) your (?:money|bitcoin|btc|crypto|investment|income)|guaranteed (?:returns?|profits?)"
    r"|spell ?caster|love spell",
    r"recover(?:ed)? (?:all )?(?:my|your) (?:lost |stolen )?(?:crypto|bitcoin|btc|funds)|claim your (?:free|prize"
    r"|reward|gift)",
    r"you(?:'ve| have) (?:won|been selected)(?: \w+){0,2} (?:free|prize|gift|iphone)|hot singles|(?:buy|order"
    r"|shop) now(?= ?[!:])",
    r"(?:buy|cheap|order) (?:\w+ )?(?:viagra|cialis|followers|essays?)|no prescription (?:needed|required)|(?:bc1"
    r"|0x)[a-z\d]{25,60}",
    r"send (?:me|us) your (?:bank|card|password|details)|verify your (?:account|identity|wallet)",
)
_BAIT = any_of(
    any_listed("spam", "bait"), r"\d\d% off|[$£€]\d[\d,]* (?:daily|weekly|profit)|lose \d+ (?:pounds|lbs|kg)"
)
_CALL = any_of(any_listed("spam", "calls"), rf"[a-z][\w-]{{2,62}}\.{_ENDINGS}")

_FEWEST_WORDS = 3
_WORDS_PER_COMMON_WORD = 10
_MASHED_KEYS = re.compile(r"[b-df-hj-np-tv-xz]{6}|asdf|qwert|([a-z]{1,3})\1{4}|[a-z]{30}")
_MARKUP = re.compile(r"</?(?:a|b|i|p|br|div|span|img|script|iframe|svg)\b[^<>]{0,200}>|\[/?url\b")
_PLACEHOLDER = re.compile(r"\W*(?:this )?(?:comment|post|message) (?:was|has been) (?:removed|deleted)|lorem ipsum")


def has_contact_details(normal: NormalisedComment) -> bool:
    return bool(_CONTACT.search(_DIGIT_WORD.sub(lambda word: _DIGITS[word[0]], normal.plain)))


def has_link(normal: NormalisedComment) -> bool:
    """Return whether there is a link, which nobody has checked. A site's name, as in "Amazon.com", is not one."""
    return bool(_LINK.search(normal.plain))


def is_spam(normal: NormalisedComment) -> bool:
    """Return whether there is a sales pitch, or bait with a call to act. A longer comment needs more of those."""
    bait, calls = (len(set(signs.findall(normal.plain))) for signs in (_BAIT, _CALL))
    is_selling = bait and (calls or bait > 2) and bait + calls >= 2 + len(normal.words) // 40
    return bool(is_selling or _SALES_PITCH.search(normal.plain))


def is_foreign(normal: NormalisedComment) -> bool:
    """Return whether there are another language's common words, or a long run with hardly any of English's."""
    common = sum(word.partition("'")[0] in STOP_WORDS for word in normal.words)
    return not is_supported(None, normal.text) or common < len(normal.words) // _WORDS_PER_COMMON_WORD


def is_junk(normal: NormalisedComment) -> bool:
    words = [word for word in normal.words if word[0].isalpha()]
    letters = sum(map(str.isalpha, normal.text))
    return (
        len(words) < _FEWEST_WORDS
        or len(set(words)) < len(words) ** 0.7  # one phrase over and over
        or letters < len("".join(normal.text.split())) / 3
        or sum(map(str.isupper, normal.text)) > max(letters / 2, 12)
        or sum(bool(_MASHED_KEYS.search(word)) for word in words) > len(words) // 8
        or any(_is_control(letter) for letter in set(normal.text))
        or bool(_MARKUP.search(normal.plain) or _PLACEHOLDER.match(normal.plain))
    )


def _is_control(letter: str) -> bool:
    """Return whether it is a terminal's escape, or an override that makes text read backwards."""
    return letter in "\u202d\u202e" or (unicodedata.category(letter) == "Cc" and not letter.isspace())
