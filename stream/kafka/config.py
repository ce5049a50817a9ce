"""How to reach the broker, and the names of the topics."""

import os
import ssl
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from socialtl.errors import UsageError
from socialtl.records import Kind

PASSWORD_VARIABLE = "SOCIALTL_PASSWORD"
KINDS: tuple[Kind, ...] = ("article", "comment", "control")
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=200)]
_INPUT_TOPICS = {"article": "articles", "comment": "comments", "control": "control"}


class KafkaConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    broker: str = Field(default="127.0.0.1:9092", description="HOST:PORT, or several parted by commas.")
    prefix: Name = Field(default="socialtl", description="The first part of every topic's name.")
    group: Name | None = Field(
        default=None, description="Names one set of workers and its state. The prefix, if not given."
    )
    partitions: int = Field(default=4, ge=1, le=1024, description="Partitions of each topic that is created.")
    replication: int | None = Field(
        default=None, ge=1, description="Replicas of each topic that is created: up to 3 if not given."
    )
    retention_days: int | None = Field(
        default=None, ge=1, description="How long new input topics keep records. For ever if not given."
    )
    tls: bool | None = Field(default=None, description="Use TLS. On if a certificate or a user name is given.")
    ca_file: Path | None = Field(
        default=None, description="The authority that signed the broker's certificate, as PEM."
    )
    cert_file: Path | None = Field(default=None, description="A client certificate with its key, as PEM.")
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        default="PLAIN", description="How to log in."
    )
    username: str | None = Field(default=None, description="The SASL user.")
    password_file: Path | None = Field(
        default=None, description=f"Holds the SASL password, in place of {PASSWORD_VARIABLE}."
    )

    def input_topic(self, kind: Kind) -> str:
        return f"{self.prefix}.{_INPUT_TOPICS[kind]}"

    @property
    def inputs(self) -> dict[str, Kind]:
        return {self.input_topic(kind): kind for kind in KINDS}

    def output(self, name: Literal["timeline", "desk", "scores", "dead-letters"]) -> str:
        return f"{self.prefix}.{name}"

    @property
    def workers(self) -> str:
        """The workers' consumer group."""
        return self.group or self.prefix

    @property
    def settled(self) -> str:
        """A group with no members. Its offsets say how far each internal topic has had its full effect."""
        return f"{self.workers}-settled"

    def internal(self, name: Literal["by-article", "by-event", "routes-changelog", "items-changelog"]) -> str:
        return f"{self.workers}-{name}"

    @property
    def servers(self) -> list[str]:
        return [server.strip().removeprefix("kafka://") for server in self.broker.split(",")]

    def password(self) -> str:
        try:
            password = self.password_file.read_text("utf-8-sig").strip("\r\n") if self.password_file else None
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot read the password from {self.password_file}: {type(error).__name__}") from None
        if not (password := password or os.environ.get(PASSWORD_VARIABLE)):
            raise UsageError(f"the user {self.username} needs a password: set {PASSWORD_VARIABLE} or --password-file")
        return password

    def tls_context(self) -> ssl.SSLContext | None:
        if not (bool(self.ca_file or self.cert_file or self.username) if self.tls is None else self.tls):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file)
        except OSError as error:
            raise UsageError(f"cannot load the TLS certificates: {error}") from None
        return context

    def client_options(self) -> dict[str, Any]:
        context = self.tls_context()
        protocol = "SSL" if context else "PLAINTEXT"
        options = {"bootstrap_servers": self.servers, "ssl_context": context, "security_protocol": protocol}
        if not self.username:
            return options
        return options | {
            "security_protocol": f"SASL_{protocol}",
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.username,
            "sasl_plain_password": self.password(),
        }
