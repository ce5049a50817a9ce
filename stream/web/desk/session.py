"""Who is at the desk. A session is a cookie signed with the token, so it holds across restarts and replicas."""

import hmac
import os
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from socialtl.errors import UsageError

TOKEN_VARIABLE = "SOCIALTL_DESK_TOKEN"
SHORTEST_TOKEN = 16
SESSION_SECONDS = 12 * 3600
COOKIE = "socialtl_desk"


def read_token(file: Path | None = None) -> str | None:
    """From the file or the environment. It is never an option, as those show in the list of processes."""
    try:
        token = (file.read_text("utf-8-sig") if file else os.environ.get(TOKEN_VARIABLE, "")).strip()
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read the desk's token from {file}: {error}") from None
    if (file or token) and len(token) < SHORTEST_TOKEN:
        raise UsageError(f"the desk's token needs {SHORTEST_TOKEN} characters or more: try `openssl rand -hex 24`")
    return token or None


def same(given: object, secret: str) -> bool:
    return isinstance(given, str) and hmac.compare_digest(_bytes(given), _bytes(secret))


@dataclass(frozen=True)
class Session:
    """`proof` goes into every form. Another site can make a browser send the cookie, but cannot read this."""

    name: str
    cookie: str
    proof: str

    @classmethod
    def begin(cls, token: str, name: str) -> "Session":
        return cls._signed(token, f"{int(time.time()) + SESSION_SECONDS}:{quote(name, safe='')}")

    @classmethod
    def resume(cls, token: str, cookie: str) -> "Session | None":
        session = cls._signed(token, cookie.rpartition(":")[0])
        return session if same(cookie, session.cookie) and int(cookie.partition(":")[0]) > time.time() else None

    @classmethod
    def _signed(cls, token: str, claim: str) -> "Session":
        seal, proof = (hmac.digest(_bytes(token), _bytes(f"{use}:{claim}"), "sha256").hex() for use in ("seal", "form"))
        return cls(unquote(claim.partition(":")[2]), f"{claim}:{seal}", proof)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
