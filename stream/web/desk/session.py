"""Who is at the desk. A session is a cookie signed with the token, so it holds across restarts and replicas."""

import hmac
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from secrets import token_hex
from urllib.parse import quote, unquote

from aiohttp import web
from itsdangerous import BadData, Signer, TimestampSigner

from socialtl.errors import UsageError
from socialtl.formats.write import one_line
from stream.configuration import read_secret

TOKEN_VARIABLE = "SOCIALTL_DESK_TOKEN"
SHORTEST_TOKEN = 16
SESSION_SECONDS = 12 * 3600
MOST_ATTEMPTS, ATTEMPT_SECONDS = 10, 60
_LONGEST_NAME = 80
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
    id: str
    proof: str
    cookie: str | None = None  # None if a proxy has signed the editor in

    @classmethod
    def begin(cls, token: str, name: str) -> "Session":
        session_id, signer = token_hex(12), TimestampSigner(_bytes(token), digest_method=sha256)
        return cls._of(token, name, session_id, signer.sign(f"{session_id}:{quote(name, safe='')}").decode())

    @classmethod
    def resume(cls, token: str, cookie: str) -> "Session | None":
        try:
            value = TimestampSigner(_bytes(token), digest_method=sha256).unsign(_bytes(cookie), max_age=SESSION_SECONDS)
        except BadData:
            return None
        session_id, _, name = value.decode().partition(":")
        return cls._of(token, unquote(name), session_id, cookie) if name else None

    @classmethod
    def of_proxy(cls, token: str, name: str) -> "Session":
        return cls._of(token, name, f"proxy:{name}", None)

    @classmethod
    def _of(cls, token: str, name: str, session_id: str, cookie: str | None) -> "Session":
        signer = Signer(_bytes(token), salt="form", digest_method=sha256)
        return cls(name, session_id, signer.get_signature(_bytes(session_id)).decode(), cookie)


@dataclass(frozen=True)
class SignOn:
    """A header with the editor's name, which counts only on a connection from one of these networks."""

    header: str
    proxies: tuple[IPv4Network | IPv6Network, ...]

    @classmethod
    def of(cls, header: str | None, proxies: Sequence[str]) -> "SignOn | None":
        if bool(header) != bool(proxies):
            raise UsageError("--editor-header and --trusted-proxy go together: anyone else could send that header")
        try:
            return cls(header, tuple(ip_network(one.strip(), strict=False) for one in proxies)) if header else None
        except ValueError:
            raise UsageError("--trusted-proxy takes an IP address or a network, such as 10.0.0.0/24") from None

    def name_in(self, request: web.Request) -> str | None:
        names = request.headers.getall(self.header, [])
        if len(names) != 1 or not (request.remote and any(ip_address(request.remote) in one for one in self.proxies)):
            return None
        return clean_name(names[0]) or None


def clean_name(name: str) -> str:
    return one_line(name)[:_LONGEST_NAME]


class Attempts:
    """The failed sign-ins of the last minute, by address."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str | None]] = deque(maxlen=100_000)

    def are_used_up(self, address: str | None) -> bool:
        while self._failures and self._failures[0][0] < time.monotonic() - ATTEMPT_SECONDS:
            self._failures.popleft()
        return sum(own == address for _, own in self._failures) >= MOST_ATTEMPTS

    def fail(self, address: str | None) -> None:
        self._failures.append((time.monotonic(), address))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
