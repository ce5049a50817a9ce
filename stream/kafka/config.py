"""How to reach the broker, and the names of the topics."""

import re
import ssl
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from socialtl.errors import UsageError
from socialtl.records import Kind
from stream.configuration import read_secret
from stream.storage.interface import KINDS

PASSWORD_VARIABLE = "SOCIALTL_PASSWORD"
Internal = Literal["by-article", "by-event", "routes-changelog", "items-changelog", "removals"]
_INPUT_TOPICS = {"article": "articles", "comment": "comments", "control": "control"}
_SERVER = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::(?P<port>\d{1,5}))?")


def _servers(broker: str) -> list[str]:
    return [server.strip().removeprefix("kafka://") for server in broker.split(",")]


def _check_broker(broker: str) -> str:
    """Check the addresses. The error does not repeat them, since a mistaken one may hold a password."""
    for found in map(_SERVER.fullmatch, _servers(broker)):
        if not found or not 0 < int(found["port"] or 1) < 2**16:
            raise ValueError("must be HOST:PORT, or several parted by commas. TLS and the login have their own options")
    return broker


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,199}", name):
        raise ValueError("must start with a letter or digit, and have at most 200 letters, digits, `.`, `_` and `-`")
    return name


Name = Annotated[str, AfterValidator(_check_name)]
Mechanism = Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]
Addresses = Annotated[str, AfterValidator(_check_broker)]


class KafkaConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    broker: Addresses = Field(default="127.0.0.1:9092", description="HOST:PORT, or several parted by commas.")
    prefix: Name = Field(default="socialtl", description="The first part of every topic's name.")
    group: Name | None = Field(default=None, description="Names one set of workers and its state (the prefix).")
    partitions: int = Field(default=4, ge=1, le=1024, description="Partitions of each topic that is created.")
    replication: int | None = Field(default=None, ge=1, description="Replicas of each new topic (up to 3).")
    retention_days: int | None = Field(default=None, ge=1, description="For input topics that set none (for ever).")
    tls: bool | None = Field(default=None, description="Use TLS. On if a certificate or a user name is given.")
    ca_file: Path | None = Field(default=None, description="The signer of the broker's certificate, as PEM.")
    cert_file: Path | None = Field(default=None, description="A client certificate with its key, as PEM.")
    sasl_mechanism: Mechanism = Field(default="PLAIN", description="How to log in.")
    username: str | None = Field(default=None, description=f"The SASL user. Set {PASSWORD_VARIABLE} too.")
    password_file: Path | None = Field(default=None, description=f"Stands in for {PASSWORD_VARIABLE}.")

    def input_topic(self, kind: Kind) -> str:
        return f"{self.prefix}.{_INPUT_TOPICS[kind]}"

    @property
    def inputs(self) -> dict[str, Kind]:
        return {self.input_topic(kind): kind for kind in KINDS}

    def output(self, name: Literal["timeline", "desk", "seals", "scores", "dead-letters", "webhooks"]) -> str:
        return f"{self.prefix}.{name}"

    @property
    def workers(self) -> str:
        """The workers' consumer group."""
        return self.group or self.prefix

    @property
    def settled(self) -> str:
        """A group with no members. Its offsets say how far each internal topic has had its full effect."""
        return f"{self.workers}-settled"

    def internal(self, name: Internal) -> str:
        return f"{self.workers}-{name}"

    @property
    def servers(self) -> list[str]:
        return _servers(self.broker)

    def password(self) -> str:
        password = read_secret(self.password_file, PASSWORD_VARIABLE, "the password")
        if not password:
            raise UsageError(f"the user {self.username} needs a password: set {PASSWORD_VARIABLE} or --password-file")
        return password

    def tls_context(self) -> ssl.SSLContext | None:
        if not (bool(self.ca_file or self.cert_file or self.username) if self.tls is None else self.tls):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise UsageError(f"cannot load PEM certificates from {self.ca_file}: {error.strerror}") from None
        try:
            if self.cert_file:
                context.load_cert_chain(self.cert_file, password="")  # or OpenSSL would prompt for one
        except OSError as error:
            wanted = "a PEM certificate and its unencrypted key"
            raise UsageError(f"cannot load {wanted} from {self.cert_file}: {error.strerror}") from None
        return context

    def client_options(self) -> dict[str, Any]:
        context = self.tls_context()
        protocol = "SSL" if context else "PLAINTEXT"
        options = {"bootstrap_servers": self.servers, "ssl_context": context, "security_protocol": protocol}
        if not self.username:
            return options
        login = {"sasl_plain_username": self.username, "sasl_plain_password": self.password()}
        return options | login | {"security_protocol": f"SASL_{protocol}", "sasl_mechanism": self.sasl_mechanism}
