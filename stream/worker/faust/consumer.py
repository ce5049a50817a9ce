"""Faust's consumer, made to read committed records and to commit the offsets that the agents have reached.

Transactions leave offsets that hold no record. Faust never commits past one at the end of a partition, and an agent
could not tell one from a record that Faust has dropped. So the empty spans are noted where aiokafka passes over them.

Faust spends more time on a message than the worker does on a comment, so it is handed runs of messages, each as one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from aiokafka.consumer import fetcher
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread, Consumer
from faust.types import TP, ConsumerMessage

Place = tuple[str, int]
_LONGEST_RUN = 100
_LONGEST_FETCH_SECONDS = 0.05

# For each partition, the end of each empty span by its start. Faust's fetching thread adds, and the agents remove.
_empty_spans: defaultdict[Place, dict[int, int]] = defaultdict(dict)


class _NotingFetchResult(fetcher.FetchResult):  # type: ignore[misc]
    def getall(self, max_records: int | None = None) -> list[Any]:
        place = self._topic_partition
        if not (self.has_more() and self.check_assignment(place)):
            return []
        state = self._assignment.state_value(place)
        expected, records = state.position, super().getall(max_records)
        for offset in [*(record.offset for record in records), state.position]:
            if offset > expected:
                _empty_spans[place][expected] = offset
            expected = offset + 1
        return list(records)


class Progress:
    """The offset of the next message that has not been handled, for each partition that is this worker's."""

    def __init__(self) -> None:
        self._next: dict[Place, int] = {}

    def reset(self, offsets: dict[Place, int]) -> None:
        self._next = offsets
        _empty_spans.clear()

    def next_offset(self, place: Place) -> int:
        offset, spans = self._next.get(place, 0), _empty_spans[place]
        while offset in spans:
            offset = self._next[place] = spans.pop(offset)
        return offset

    def skipped_before(self, messages: Iterable[Any]) -> Iterator[tuple[Place, range]]:
        """Yield each span of offsets that the messages pass over, and that is not known to be empty."""
        expected: dict[Place, int] = {}
        for message in messages:
            place = message.topic, message.partition
            offset = expected[place] if place in expected else self.next_offset(place)
            while offset < message.offset and offset in _empty_spans[place]:
                offset = _empty_spans[place].pop(offset)
            if offset < message.offset:
                yield place, range(offset, message.offset)
            expected[place] = max(offset, message.offset + 1)

    def handled(self, messages: Iterable[Any]) -> None:
        for place, offset in {(one.topic, one.partition): one.offset for one in messages}.items():
            self._next[place] = max(self._next.get(place, 0), offset + 1)

    def offsets(self) -> dict[Place, int]:
        return {place: self.next_offset(place) for place in list(self._next)}


class MessageRun(ConsumerMessage):
    """Consecutive messages of one partition. To Faust it is the last of them, with no value."""

    def __init__(self, messages: list[ConsumerMessage]) -> None:
        last, self.messages = messages[-1], messages
        place = last.topic, last.partition, last.offset, last.timestamp, last.timestamp_type
        super().__init__(*place, [], None, None, None, tp=last.tp, generation_id=last.generation_id)


class _CommittedThread(AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: Any) -> Any:
        consumer = super()._create_worker_consumer(transport)
        consumer._isolation_level = "read_committed"  # Faust offers it only with transactions of its own
        return consumer


def install_consumer(app: Any, progress: Progress) -> None:
    """Make the app use this consumer. Call it before the app starts."""

    class CommittedConsumer(Consumer):
        def _new_consumer_thread(self) -> AIOKafkaConsumerThread:
            return _CommittedThread(self, loop=self.loop, beacon=self.beacon)

        async def _getmany(self, active_partitions: Any, timeout: float) -> Any:
            # A partition that is paused for a full queue would otherwise wait a second after the queue has emptied.
            fetched = await super()._getmany(active_partitions, min(timeout, _LONGEST_FETCH_SECONDS))
            return {
                place: [records[start : start + _LONGEST_RUN] for start in range(0, len(records), _LONGEST_RUN)]
                for place, records in fetched.items()
            }

        def _to_message(self, tp: TP, record: Any) -> MessageRun:
            convert = super()._to_message
            return MessageRun([convert(tp, one) for one in record])

        def _filter_committable_offsets(self, tps: Iterable[TP]) -> dict[TP, int]:
            for acknowledged in (self._acked, self._acked_index, self._gap):  # Faust's own account is not used
                acknowledged.clear()
            assigned = self.assignment()
            reached = ((TP(*place), offset) for place, offset in progress.offsets().items() if offset)
            return {one: offset for one, offset in reached if one in assigned and self._should_commit(one, offset)}

    fetcher.FetchResult = _NotingFetchResult
    app.transport.Consumer = CommittedConsumer
