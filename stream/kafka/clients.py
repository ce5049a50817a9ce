"""Opens kafka-python's clients, with clear errors, and reads topics without joining a group or disturbing a worker."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.errors import KafkaError, RetriableError

from stream.kafka.config import KafkaConfig
from stream.storage.interface import StorageError

_CONNECT_MILLISECONDS = 5_000
_TRIES = 20
Result = TypeVar("Result")
_client_log = logging.getLogger("kafka")
_client_log.propagate = False
Message = Any  # kafka-python's ConsumerRecord
Spans = dict[TopicPartition, range]
_STALL_SECONDS = 60


class BrokerError(StorageError):
    """The broker could not be reached, or refused a request."""

    subject = "Kafka"


class _ConnectionLog(logging.Handler):
    """Collects kafka-python's log, which says why a connection failed. Its error says only that it timed out."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.text = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.text += record.getMessage() + "\n"


@contextmanager
def kafka_errors(config: KafkaConfig) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise BrokerError(f"Kafka at {config.broker}: {error}") from None


def with_retries(request: Callable[[], Result]) -> Result:
    """Ask again for a while if Kafka says so, as it does until a new topic or group has a leader."""
    for _ in range(_TRIES):
        try:
            return request()
        except KafkaError as error:
            if not isinstance(error, RetriableError):
                raise
            time.sleep(0.25)
    return request()


def _connect(client: Any, config: KafkaConfig, **options: Any) -> Any:
    options |= config.client_options()
    _client_log.addHandler(complaints := _ConnectionLog())
    try:
        return client(client_id="socialtl", bootstrap_timeout_ms=_CONNECT_MILLISECONDS, **options)
    except (KafkaError, OSError, ValueError):
        raise BrokerError(f"cannot connect to Kafka at {config.broker}: {_cause(complaints.text, config)}") from None
    finally:
        _client_log.removeHandler(complaints)


def _cause(complaints: str, config: KafkaConfig) -> str:
    """Name the cause of a failed connection, by how far the attempts got."""
    refused = f"it refused the user {config.username}, the password or the mechanism {config.sasl_mechanism}"
    reason = re.search(r"\[SSL: \w*(?:CERT|ALERT|KEY_TOO_SMALL)\w*\] (.*?)\.?(?: \(_ssl\.c:\d+\)|$)", complaints, re.M)
    said = f". OpenSSL says: {reason[1]}" if reason else ""
    causes = {
        "IllegalSaslState": "this port takes no login (see --username)",
        # A broker hangs up as it refuses a login, and kafka-python often loses its last answer.
        r"broker_version=\(.*lost: .*(Sasl|socket disconnected)": (
            refused if config.username else "it wants a login (see --username)"
        ),
        "ALERT_.*(CERTIFICATE|UNKNOWN_CA)": "it wants a client certificate that it trusts (see --cert-file)" + said,
        "CERTIFICATE_VERIFY_FAILED.*(Hostname|address) mismatch": "its TLS certificate is for another host" + said,
        "CERTIFICATE_VERIFY_FAILED": "its TLS certificate is not trusted (see --ca-file)" + said,
        r"\[SSL: \w*(ALERT|KEY_TOO_SMALL|CERT)": "the TLS handshake failed" + said,
        "Handshake failed": "the TLS handshake failed. If this port has no TLS, give --no-tls",
        "socket disconnected": "it hung up. Check whether it needs TLS or a client certificate (--tls, --cert-file)",
    }
    found = (cause for sign, cause in causes.items() if re.search(sign, complaints))
    return next(found, "no answer. Check that it is running, and the address (--broker)")


def new_admin(config: KafkaConfig) -> KafkaAdminClient:
    return _connect(KafkaAdminClient, config)


def new_producer(config: KafkaConfig) -> KafkaProducer:
    return _connect(KafkaProducer, config, batch_size=256_000, allow_auto_create_topics=False)


@contextmanager
def open_admin(config: KafkaConfig) -> Iterator[KafkaAdminClient]:
    with kafka_errors(config), closing(new_admin(config)) as admin:
        yield admin


@contextmanager
def open_consumer(config: KafkaConfig, *, committed: bool = True) -> Iterator[KafkaConsumer]:
    """Open a consumer. Unless `committed`, it also reads the messages of aborted transactions."""
    options = {"auto_offset_reset": "earliest", "allow_auto_create_topics": False, "max_poll_records": 2_000}
    options["isolation_level"] = "read_committed" if committed else "read_uncommitted"
    with kafka_errors(config), closing(_connect(KafkaConsumer, config, fetch_max_wait_ms=100, **options)) as consumer:
        yield consumer


def read_spans(consumer: KafkaConsumer, spans: Spans) -> Iterator[Message]:
    """Yield the messages at these offsets. Each partition is left paused at the end of its span."""
    if spans:
        consumer.assign(list(spans))
        consumer.resume(*spans)
    for place, span in spans.items():
        consumer.seek(place, span.start)
    unread, deadline = set(spans), time.monotonic() + _STALL_SECONDS
    while True:
        for place in [place for place in unread if consumer.position(place) >= spans[place].stop]:
            unread.remove(place)
            consumer.seek(place, spans[place].stop)
            consumer.pause(place)
        if not unread:
            return
        for place, messages in consumer.poll(timeout_ms=200).items():
            yield from (message for message in messages if message.offset < spans[place].stop)
            deadline = time.monotonic() + _STALL_SECONDS
        if time.monotonic() > deadline:
            raise BrokerError(f"Kafka has sent nothing of {min(unread).topic} for {_STALL_SECONDS} seconds")


def whole_spans(consumer: KafkaConsumer, topics: Iterable[str], only: Container[int] | None = None) -> Spans:
    """Return all the offsets that the topics hold now, in every partition or `only` in some."""
    present = sorted(consumer.topics().intersection(topics))
    places = [TopicPartition(topic, n) for topic in present for n in sorted(consumer.partitions_for_topic(topic))]
    places = [place for place in places if only is None or place.partition in only]
    starts, ends = (consumer.beginning_offsets(places), consumer.end_offsets(places)) if places else ({}, {})
    return {place: range(starts[place], ends[place]) for place in places}


def read_topics(
    config: KafkaConfig, topics: Iterable[str], only: Container[int] | None = None, start: int = 0
) -> Iterator[Message]:
    """Yield the committed messages of topics that the workers write, from offset `start`.

    It waits for a transaction that is still open, since one that has just been committed can look so for a moment.
    """
    with open_consumer(config, committed=False) as consumer:
        spans = whole_spans(consumer, topics, only)
    if spans := {place: rest for place, span in spans.items() if (rest := range(max(span.start, start), span.stop))}:
        with open_consumer(config) as consumer:
            yield from read_spans(consumer, spans)


def first_message(config: KafkaConfig, place: TopicPartition, span: range) -> Message | None:
    """Return the span's first message, if any: a transaction's marker takes an offset, and retention frees others."""
    with open_consumer(config) as consumer:
        return next(read_spans(consumer, {place: span}), None)


def last_message(config: KafkaConfig, place: TopicPartition, end: int) -> Message | None:
    with open_consumer(config) as consumer:
        for start in (max(end - 10, 0), 0):  # it usually lies just before its transaction's marker
            if found := deque(read_spans(consumer, {place: range(start, end)}), maxlen=1):
                return found[0]
    return None
