"""The receivers, which only the operator's settings file can name."""

from base64 import b64decode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, RootModel, StringConstraints
from standardwebhooks import Webhook
from yarl import URL

from socialtl.errors import UsageError
from socialtl.text import read_text
from stream.configuration import load_section
from stream.http_client import web_address

NoticeType = Literal["entry.published", "entry.changed", "entry.withdrawn", "draft.waiting", "event.quiet"]
_KEY_BYTES = range(24, 65)


class WebhookSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str | None = None
    url_file: Path | None = None
    format: Literal["standard", "slack"] = "standard"
    secret_file: Path | None = None
    types: tuple[NoticeType, ...] = get_args(NoticeType)
    events: tuple[str, ...] = ()
    quiet_hours: float = Field(default=24, gt=0, le=24 * 365)


class _Webhooks(RootModel[dict[Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,64}$")], WebhookSettings]]):
    pass


@dataclass(frozen=True)
class Receiver:
    name: str
    settings: WebhookSettings
    url: URL = field(repr=False)
    signers: tuple[Webhook, ...] = field(repr=False)

    def follows(self, event: str) -> bool:
        return not self.settings.events or event in self.settings.events


def read_receivers(settings_file: Path | None) -> list[Receiver]:
    receivers = []
    for name, settings in load_section(_Webhooks, settings_file, "webhooks", {}).root.items():
        try:
            receivers.append(Receiver(name, settings, _address(settings), _signers(settings)))
        except UsageError as error:
            raise UsageError(f"wrong settings of the webhook {name}: {error}") from None
    return receivers


def _address(settings: WebhookSettings) -> URL:
    if bool(settings.url) == bool(settings.url_file):
        raise UsageError("give either `url` or `url_file`")
    return web_address(read_text(settings.url_file, "its address") if settings.url_file else settings.url or "")


def _signers(settings: WebhookSettings) -> tuple[Webhook, ...]:
    """Return a signer for each line of the file. While a secret is being replaced, there are two."""
    if settings.format == "slack" and not settings.secret_file:
        return ()
    secrets = read_text(settings.secret_file, "its secret").split() if settings.secret_file else []
    try:
        keys = [b64decode(one.removeprefix("whsec_"), validate=True) for one in secrets]
    except ValueError:
        keys = []
    if not keys or any(len(key) not in _KEY_BYTES for key in keys):
        example = 'echo "whsec_$(openssl rand -base64 32)"'
        raise UsageError(f"`secret_file` must name a file with 24 to 64 bytes in base64, as from `{example}`")
    return tuple(map(Webhook, keys))
