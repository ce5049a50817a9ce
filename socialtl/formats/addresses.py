"""Web addresses, reduced to what tells one page from another."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_MIRROR = re.compile(r"^(?:www|m|mobile|amp)\.")
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|cmp|ocid|ito|smid|smtyp|partner|emc|ref|_r|at_\w+|commentid", re.I)


def address_key(address: str | None) -> str | None:
    """The same for every usual spelling of one page's address, and None for what is no http or https address."""
    if not address or not address[:8].lower().startswith(("http://", "https://")):
        return None
    try:
        parts = urlsplit(address.strip())
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return None
    if not parts.hostname:
        return None
    path = unquote(parts.path).removesuffix("/index.html").rstrip("/")
    query = urlencode(sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])))
    return _MIRROR.sub("", parts.hostname) + port + path + (f"?{query}" if query else "")
