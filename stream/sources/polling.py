"""Asks sources round after round, with a deadline and a size limit for each request, and pauses after failures."""

import asyncio
import random
from asyncio import sleep
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Protocol

import aiohttp
from yarl import URL

from socialtl.errors import SocialtlError, UsageError
from socialtl.records import Record
from stream.console import say

LONGEST_BACKOFF = 3600.0
LONGEST_RETRY_AFTER = 30 * 86_400.0  # more is a server's mistake
_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
Deliver = Callable[[list[Record], str], Awaitable[None]]  # the records, and their sender's name


class SourceError(SocialtlError):
    """A round that failed, and is worth trying again."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Gone(SourceError):
    """The server says that the address will never answer again."""


class Refused(SourceError):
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
        """Send a GET, or a POST if there is a payload. Anything but 200 or 304 raises SourceError."""
        try:
            session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), trust_env=True)
            method, headers = "GET" if payload is None else "POST", {"User-Agent": "socialtl", **headers}
            async with asyncio.timeout(self._timeout), session:
                for _ in range(_MOST_REDIRECTS + 1):
                    reply = session.request(method, url, headers=headers, data=payload, allow_redirects=False)
                    async with reply as got:
                        if got.status not in _REDIRECTS or "Location" not in got.headers:
                            return await self._read(got)
                        url = _redirected(url, got.headers["Location"], has_secret=payload is not None)
        except TimeoutError:
            raise SourceError(f"no whole answer within {self._timeout:g} s") from None
        except aiohttp.ClientConnectorError as error:
            raise SourceError(f"cannot connect: {error.os_error}") from None
        except (aiohttp.ClientError, ValueError) as error:  # its message may hold the address, and so a key
            raise SourceError(f"the answer is broken ({type(error).__name__})") from None
        raise SourceError(f"more than {_MOST_REDIRECTS} redirects")

    async def _read(self, response: aiohttp.ClientResponse) -> Reply:
        if response.status in (200, 304):
            return Reply(response.status, response.headers, await self._body(response), response.charset)
        retry_after = _seconds_until(response.headers.get("Retry-After", "").strip())
        if response.status == 410:
            raise Gone("HTTP status 410: it is gone for good")
        if response.status in (400, 401, 403):
            raise Refused(response.status, await self._body(response), retry_after)
        raise SourceError(f"HTTP status {response.status}", retry_after)

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        body = bytearray()
        async for chunk in response.content.iter_any():  # decompressed
            body += chunk
            if len(body) > self._most_bytes:
                raise SourceError(f"the answer is larger than {self._most_bytes:,} bytes")
        return bytes(body)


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
        raise SourceError(f"it redirects to {where}, which is not followed")
    return target


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        when = parsedate_to_datetime(retry_after)  # HTTP's asctime form names no zone, and means UTC
        return (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return 0


def pause_after(failures: int, interval: float, retry_after: float = 0) -> float:
    """Return a pause that doubles with each failure, up to an hour, with jitter so that clients return apart."""
    backoff = interval * 2 ** min(failures, 20) * random.uniform(0.75, 1)
    return max(interval, min(backoff, LONGEST_BACKOFF), min(retry_after, LONGEST_RETRY_AFTER))


class Source(Protocol):
    name: str

    async def round(self, deliver: Deliver) -> bool:
        """Hand over what has changed, and return whether all of it could be read."""


async def follow_all(
    sources: Sequence[Source], send: Callable[[list[Record], str], None], interval: float, once: bool
) -> bool:
    """Follow the sources until `once` or all are gone, and return whether all went well. `send` waits until stored."""
    turn = asyncio.Lock()

    async def deliver(records: list[Record], sender: str) -> None:
        if records:
            async with turn:
                await asyncio.to_thread(send, records, sender)

    return all(await asyncio.gather(*(_follow(source, deliver, interval, once) for source in sources)))


async def _follow(source: Source, deliver: Deliver, interval: float, once: bool) -> bool:
    failures = 0
    while True:
        try:
            sound = await source.round(deliver)
            failures, pause = 0, interval
        except Gone as error:
            say(f"{source.name}: {error}, and is no longer asked")
            return False
        except SocialtlError as error:  # the source's, or the broker's
            sound, failures = False, failures + 1
            pause = pause_after(failures, interval, error.retry_after if isinstance(error, SourceError) else 0)
            say(f"{source.name}: {error}" + ("" if once else f". Trying again in {pause:.0f} s"))
        if once:
            return sound
        await sleep(pause)
