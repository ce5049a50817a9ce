"""Contact details, links and sales talk."""

from socialtl.timeline.gate.wording import Wording, any_listed, any_of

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


def has_contact_details(wording: Wording) -> bool:
    return bool(_CONTACT.search(_DIGIT_WORD.sub(lambda word: _DIGITS[word[0]], wording.plain)))


def has_link(wording: Wording) -> bool:
    """Nobody has checked where a link leads. A site's name, as in "Amazon.com", is not one."""
    return bool(_LINK.search(wording.plain))


def is_spam(wording: Wording) -> bool:
    """An outright pitch, or bait with a call to act on it. A longer comment needs more of them."""
    bait, calls = (len(set(signs.findall(wording.plain))) for signs in (_BAIT, _CALL))
    is_selling = bait and (calls or bait > 2) and bait + calls >= 2 + len(wording.words) // 40
    return bool(is_selling or _SALES_PITCH.search(wording.plain))
