"""Follows the documents, and sends each receiver its notifications, one at a time, until it takes them."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import orjson
from pydantic import TypeAdapter

from socialtl.records import Change
from socialtl.records.times import day_of
from stream.console import say
from stream.http_client import Client, Gone, RequestError
from stream.storage.interface import STALE_SECONDS, Storage, StorageError
from stream.storage.records import definitions
from stream.tasks import consume, together
from stream.webhooks.messages import Notification, request_for
from stream.webhooks.outbox import Documents, Outbox, Receipt, already_known
from stream.webhooks.settings import Receiver

TIMEOUT_SECONDS = 15.0
FIRST_PAUSE = 2.0
_LONGEST_PAUSE, _LONGEST_PAUSE_OF_ONE, _LONGEST_RETRY_AFTER = 60, 600, 3600
_RECEIPT = TypeAdapter(Receipt)


class Notifier:
    def __init__(self, storage: Storage, receivers: Sequence[Receiver]) -> None:
        """Read the receipts. It blocks, and what is published by then is not news to a new receiver."""
        self.storage, self.documents, self._heard = storage, Documents(), -float("inf")
        stored = storage.receipts() if receivers else {}
        if new := [one.name for one in receivers if one.name not in stored]:
            known = dict(already_known(storage.current(("entry",))))
            added = {f"{name}/{topic}": orjson.dumps(one) for name in new for topic, one in known.items()}
            storage.keep_receipts(added)
            storage.keep_receipts(dict.fromkeys(new, b"{}"))
            stored |= added
        self._senders = [_Sender(self, one, _receipts_of(one, stored)) for one in receivers]

    @property
    def is_current(self) -> bool:
        """Whether the documents are known to be up to date. If not, they may hold what has been taken down."""
        return time.monotonic() - self._heard < STALE_SECONDS

    async def run(self, site: str) -> None:
        """Deliver until cancelled. `site` is the address of the pages."""
        if self._senders:
            await together(consume(self.storage.watch(), self._apply), *(one.run(site) for one in self._senders))

    def _apply(self, change: Change | None) -> None:
        if change is None:
            self._heard = time.monotonic()
        topics = self.documents.apply(change) if change else []
        for sender in self._senders:
            sender.notice(topics)


def _receipts_of(receiver: Receiver, stored: dict[str, bytes]) -> dict[str, Receipt]:
    parts = ((*key.partition("/"), value) for key, value in stored.items())
    return {topic: _RECEIPT.validate_json(value) for name, _, topic, value in parts if name == receiver.name and topic}


class _Sender:
    """A failure pauses the receiver a little and its topic for longer, so a refused topic blocks no other."""

    def __init__(self, notifier: Notifier, receiver: Receiver, receipts: dict[str, Receipt]) -> None:
        self._notifier, self._receiver = notifier, receiver
        self._outbox = Outbox(receiver, notifier.documents, receipts)
        self._due: dict[str, float] = {}  # the topics to look at, each with its time
        self._failures: dict[str, int] = {}
        self._news = asyncio.Event()
        self._sending: tuple[str, Receipt, asyncio.Task[None]] | None = None
        self.notice(list(receipts))

    def notice(self, topics: list[str]) -> None:
        self._due |= {one: 0 for one in topics if self._receiver.follows(one.split("/")[1])}
        if self._sending:
            topic, receipt, request = self._sending
            # A slow connection must not carry old text. The others have none, and would only be sent twice.
            has_text = self._receiver.settings.format == "standard" and topic.startswith("entry/") and receipt.state
            if has_text and self._notifier.documents.state(topic) != receipt.state:
                request.cancel()
        self._news.set()

    async def run(self, site: str) -> None:
        failures = 0
        while True:
            topic = await self._next()
            try:
                failures = 0 if await self._attend(topic, site) else failures
            except Gone as error:
                say(f"webhook {self._receiver.name}: {error}, and is sent nothing more until a restart")
                return
            except (RequestError, StorageError) as error:
                failures, own = failures + 1, self._failures.get(topic, 0) + 1
                self._failures[topic] = own
                self._due.setdefault(topic, time.time() + _pause(own, _LONGEST_PAUSE_OF_ONE))
                asked = min(error.retry_after, _LONGEST_RETRY_AFTER) if isinstance(error, RequestError) else 0
                say(f"webhook {self._receiver.name}: {error}. {topic} will be sent again")
                await asyncio.sleep(max(_pause(failures, _LONGEST_PAUSE), asked))

    async def _next(self) -> str:
        """Wait for a topic that is due. Text that should no longer be out goes first, and failures go last."""
        while True:
            self._news.clear()  # each heartbeat sets it, which is the clock for what is due later
            now = time.time()
            if self._notifier.is_current:
                self._due = {one: at for one, at in self._due.items() if not self._outbox.is_settled(one)}
            if self._notifier.is_current and (due := [one for one, at in self._due.items() if at <= now]):
                topic = min(due, key=lambda one: (self._failures.get(one, 0), not self._is_outdated(one)))
                del self._due[topic]
                return topic
            await self._news.wait()

    def _is_outdated(self, topic: str) -> bool:
        last = self._outbox.receipts.get(topic)
        return last is not None and last.state != self._notifier.documents.state(topic)

    async def _attend(self, topic: str, site: str) -> bool:
        """Bring one topic up to date, or put it off. Return whether the receiver took a notification."""
        receipt = self._outbox.wanted(topic, datetime.now(UTC))
        earliest = self._outbox.earliest(topic, receipt).timestamp() if receipt and not receipt.delivered else 0
        is_early = earliest > time.time()
        if not (is_early and topic.startswith("entry/")):  # the others count their time from their receipts
            await self._keep(topic, receipt)
        if not receipt or receipt.delivered:
            self._failures.pop(topic, None)
            return False
        if is_early or not self._notifier.is_current or self._notifier.documents.state(topic) != receipt.state:
            self._due.setdefault(topic, earliest)
            return False
        notification = self._outbox.notification(topic, receipt)
        is_wanted = receipt.type != "event.quiet" or await asyncio.to_thread(self._is_followed, notification.event)
        if is_wanted and not await self._send(topic, receipt, notification, site):
            return False
        self._failures.pop(topic, None)
        await self._keep(topic, replace(receipt, delivered=True) if receipt.state else None)
        return is_wanted

    def _is_followed(self, event_id: str) -> bool:
        event = definitions(self._notifier.storage).get(event_id)
        return not event or (not event.archived and event.covers(day_of(datetime.now(UTC), event.zone)))

    async def _send(self, topic: str, receipt: Receipt, notification: Notification, site: str) -> bool:
        """Return whether it arrived, which it does not if a change overtakes it."""
        headers, body = request_for(notification, self._receiver, site)
        request = asyncio.ensure_future(Client(TIMEOUT_SECONDS, 0).post(self._receiver.url, headers, body))
        self._sending = topic, receipt, request
        try:
            await asyncio.wait([request])
        finally:
            self._sending = None
            request.cancel()
        with suppress(asyncio.CancelledError):
            request.result()
        return not request.cancelled()

    async def _keep(self, topic: str, receipt: Receipt | None) -> None:
        if receipt != self._outbox.receipts.get(topic):
            stored = {f"{self._receiver.name}/{topic}": orjson.dumps(receipt) if receipt else None}
            await asyncio.to_thread(self._notifier.storage.keep_receipts, stored)
            self._outbox.receipts.pop(topic, None)
            self._outbox.receipts |= {topic: receipt} if receipt else {}


def _pause(failures: int, longest: float) -> float:
    return min(FIRST_PAUSE * 2.0 ** min(failures - 1, 20), longest) * random.uniform(0.75, 1)
