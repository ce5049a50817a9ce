"""Asks sources round after round, and pauses after failures."""

import asyncio
import random
from asyncio import sleep
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from socialtl.errors import SocialtlError
from socialtl.records import Record
from stream.console import say
from stream.http_client import Gone, RequestError

LONGEST_BACKOFF = 3600.0
LONGEST_RETRY_AFTER = 30 * 86_400.0  # more is a server's mistake
Deliver = Callable[[list[Record], str], Awaitable[None]]  # the records, and their sender's name


def pause_after(failures: int, interval: float, retry_after: float = 0) -> float:
    """Return a pause that doubles with each failure, up to an hour, with jitter so that clients return apart."""
    backoff = interval * 2 ** min(failures, 20) * random.uniform(0.75, 1)
    return max(interval, min(backoff, LONGEST_BACKOFF), min(retry_after, LONGEST_RETRY_AFTER))


class Source(Protocol):
    name: str

    async def round(self, deliver: Deliver) -> bool:
        """Hand over what has changed, and return whether all of it could be read."""


async def follow_all(
    sources: Sequence[Source], send: Callable[[list[Record], str], object], interval: float, once: bool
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
        except SocialtlError as error:  # the source's, or the storage's
            sound, failures = False, failures + 1
            pause = pause_after(failures, interval, error.retry_after if isinstance(error, RequestError) else 0)
            say(f"{source.name}: {error}" + ("" if once else f". Trying again in {pause:.0f} s"))
        if once:
            return sound
        await sleep(pause)
