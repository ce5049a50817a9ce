"""kafka-python's clients, with their failures turned into one clear line."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError, RetriableError

from socialtl.errors import SocialtlError
from stream.kafka.config import KafkaConfig

_CONNECT_MILLISECONDS = 5_000
_TRIES = 20
Result = TypeVar("Result")


class BrokerError(SocialtlError):
    """The broker could not be reached, or refused a request."""


class _LastComplaint(logging.Handler):
    """kafka-python logs why a connection failed, and raises only that it timed out."""

    text = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.text = record.getMessage()


_complaint = _LastComplaint(logging.WARNING)
logging.getLogger("kafka").addHandler(_complaint)
logging.getLogger("kafka").propagate = False


@contextmanager
def explained(config: KafkaConfig) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise BrokerError(f"Kafka at {config.broker}: {error}") from None


def patiently(request: Callable[[], Result]) -> Result:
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
    try:
        return client(client_id="socialtl", bootstrap_timeout_ms=_CONNECT_MILLISECONDS, **options)
    except (KafkaError, OSError, ValueError) as error:
        raise BrokerError(
            f"cannot connect to Kafka at {config.broker}: {_cause(f'{error} {_complaint.text}')}"
        ) from None


def _cause(complaint: str) -> str:
    if "authentication" in complaint.lower() or "sasl" in complaint.lower():
        return "it refused the user name, the password or the SASL mechanism"
    if "certificate" in complaint.lower():
        return "its TLS certificate is not trusted, or is for another host (see --ca-file)"
    return "no answer. Check the address, and whether it needs TLS or a login (--broker, --tls, --username)"


def new_admin(config: KafkaConfig) -> KafkaAdminClient:
    return _connect(KafkaAdminClient, config)


def new_producer(config: KafkaConfig) -> KafkaProducer:
    return _connect(KafkaProducer, config, batch_size=256_000, allow_auto_create_topics=False)


@contextmanager
def open_admin(config: KafkaConfig) -> Iterator[KafkaAdminClient]:
    with explained(config), closing(new_admin(config)) as admin:
        yield admin


@contextmanager
def open_consumer(config: KafkaConfig) -> Iterator[KafkaConsumer]:
    options = {"auto_offset_reset": "earliest", "allow_auto_create_topics": False, "max_poll_records": 2_000}
    with explained(config), closing(_connect(KafkaConsumer, config, fetch_max_wait_ms=100, **options)) as consumer:
        yield consumer
