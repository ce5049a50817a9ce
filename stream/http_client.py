"""Makes a request, with a deadline and a size limit. Its errors never repeat the address, which may hold a key."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import aiohttp
from yarl import URL

from socialtl.errors import SocialtlError, UsageError

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class RequestError(SocialtlError):
    """A request that failed, or whose answer is of no use. It is worth trying again."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Gone(RequestError):
    """The server says that the address will never answer again."""


class Refused(RequestError):
    """A request that the server would not take. The body may say why."""

    def __init__(self, status: int, body: bytes, retry_after: float) -> None:
        super().__init__(f"HTTP status {status}", retry_after)
        self.status = status
        self.body = body


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    charset: str | None


class Client:
    def __init__(self, timeout: float, most_bytes: int) -> None:
        self._timeout = timeout
        self._most_bytes = most_bytes

    async def request(self, url: URL, headers: Mapping[str, str], payload: bytes | None = None) -> Reply:
        """Send a GET, or a POST if there is a payload. Anything but 200 or 304 raises RequestError."""
        method = "GET" if payload is None else "POST"
        async with self._session() as session:
            for _ in range(_MOST_REDIRECTS + 1):
                async with session.request(method, url, headers=headers, data=payload, allow_redirects=False) as got:
                    if got.status not in _REDIRECTS or "Location" not in got.headers:
                        return await self._read(got)
                    url = _redirected(url, got.headers["Location"], has_secret=payload is not None)
        raise RequestError(f"more than {_MOST_REDIRECTS} redirects")

    async def post(self, url: URL, headers: Mapping[str, str], payload: bytes) -> None:
        """Send a POST whose answer is not read. Any status but 2xx raises RequestError, a redirect too."""
        async with self._session() as http, http.post(url, headers=headers, data=payload, allow_redirects=False) as got:
            if got.status // 100 != 2:
                raise _failure(got)

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[aiohttp.ClientSession]:
        try:
            headers = {"User-Agent": "socialtl"}
            session = aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(), trust_env=True)
            async with asyncio.timeout(self._timeout), session:
                yield session
        except TimeoutError:
            raise RequestError(f"no whole answer within {self._timeout:g} s") from None
        except aiohttp.ClientConnectorError as error:
            raise RequestError(f"cannot connect: {error.os_error}") from None
        except (aiohttp.ClientError, ValueError) as error:  # its message may hold the address, and so a key
            raise RequestError(f"the answer is broken ({type(error).__name__})") from None

    async def _read(self, response: aiohttp.ClientResponse) -> Reply:
        if response.status in (200, 304):
            return Reply(response.status, response.headers, await self._body(response), response.charset)
        failure = _failure(response)
        if response.status in (400, 401, 403):
            raise Refused(response.status, await self._body(response), failure.retry_after)
        raise failure

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        body = bytearray()
        async for chunk in response.content.iter_any():  # decompressed
            body += chunk
            if len(body) > self._most_bytes:
                raise RequestError(f"the answer is larger than {self._most_bytes:,} bytes")
        return bytes(body)


def _failure(response: aiohttp.ClientResponse) -> RequestError:
    if response.status == 410:
        return Gone("HTTP status 410: it is gone for good")
    return RequestError(
        f"HTTP status {response.status}", _seconds_until(response.headers.get("Retry-After", "").strip())
    )


def web_address(text: str) -> URL:
    with suppress(ValueError):
        if (url := URL(text.strip())).scheme in ("http", "https") and url.host:
            return url
    raise UsageError("an address must start with http:// or https://, and name a host")


def shown(url: URL) -> str:
    """Return the address without the password or the query, which may hold a key."""
    return str(url.with_user(None).with_query(None))


def _redirected(url: URL, location: str, has_secret: bool) -> URL:
    """Follow a redirect within the feed's own site. A server may not point us at another machine or service."""
    target = url.join(URL(location))
    same_site = (target.host or "").removeprefix("www.") == (url.host or "").removeprefix("www.")
    same_service = (target.scheme, target.port) in ((url.scheme, url.port), ("https", 443))
    if has_secret or not (same_site and same_service):
        where = shown(target) if target.host else "no web address"
        raise RequestError(f"it redirects to {where}, which is not followed")
    return target


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        when = parsedate_to_datetime(retry_after)  # HTTP's asctime form names no zone, and means UTC
        return (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return 0
