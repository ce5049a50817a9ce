"""Who is at the desk. A session is a cookie signed with the token, so it holds across restarts and replicas."""

import hmac
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote, unquote

from itsdangerous import BadData, Signer, TimestampSigner

from socialtl.errors import UsageError
from stream.configuration import read_secret

TOKEN_VARIABLE = "SOCIALTL_DESK_TOKEN"
SHORTEST_TOKEN = 16
SESSION_SECONDS = 12 * 3600
COOKIE = "socialtl_desk"


def read_token(file: Path | None = None) -> str | None:
    token = read_secret(file, TOKEN_VARIABLE, "the desk's token").strip()
    if (file or token) and len(token) < SHORTEST_TOKEN:
        raise UsageError(f"the desk's token needs {SHORTEST_TOKEN} characters or more: try `openssl rand -hex 24`")
    return token or None


def same(given: object, secret: str) -> bool:
    return isinstance(given, str) and hmac.compare_digest(_bytes(given), _bytes(secret))


@dataclass(frozen=True)
class Session:
    """An editor's session. Its `proof` goes into every form: another site can send the cookie, but not read this."""

    name: str
    cookie: str
    proof: str

    @classmethod
    def begin(cls, token: str, name: str) -> "Session":
        signer = TimestampSigner(_bytes(token), digest_method=sha256)
        return cls._of(token, name, signer.sign(quote(name, safe="")).decode())

    @classmethod
    def resume(cls, token: str, cookie: str) -> "Session | None":
        try:
            name = TimestampSigner(_bytes(token), digest_method=sha256).unsign(_bytes(cookie), max_age=SESSION_SECONDS)
        except BadData:
            return None
        return cls._of(token, unquote(name), cookie)

    @classmethod
    def _of(cls, token: str, name: str, cookie: str) -> "Session":
        signer = Signer(_bytes(token), salt="form", digest_method=sha256)
        return cls(name, cookie, signer.get_signature(_bytes(cookie)).decode())


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
