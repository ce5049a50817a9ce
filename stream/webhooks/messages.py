"""What a receiver is sent: a signed message of the Standard Webhooks specification, or one for Slack."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from html import escape

import orjson

from socialtl.formats.write import day_address, display, event_path
from socialtl.records import Entry
from stream.webhooks.settings import NoticeType, Receiver

_IN_WORDS: dict[NoticeType, str] = {
    "entry.published": "is published",
    "entry.changed": "has changed",
    "entry.withdrawn": "is withdrawn",
    "draft.waiting": "has a draft that waits for approval",
    "event.quiet": "has had no new article for {hours:g} hours",
}


@dataclass(frozen=True)
class Notification:
    id: str
    type: NoticeType
    time: datetime
    event: str
    day: date | None
    entry: Entry | None

    def link(self, site: str) -> str:
        is_public = self.type.startswith("entry.")
        address = f"{site.rstrip('/')}/{'' if is_public else 'desk/'}{event_path(self.event)}"
        return day_address(address, self.day) if self.day else address


def request_for(notification: Notification, receiver: Receiver, site: str) -> tuple[dict[str, str], bytes]:
    """Return the headers and the body of one attempt."""
    content = _for_slack if receiver.settings.format == "slack" else _standard
    body, now = orjson.dumps(content(notification, receiver, site), option=orjson.OPT_UTC_Z), datetime.now(UTC)
    headers = {"Content-Type": "application/json"}
    if receiver.signers:
        signatures = " ".join(signer.sign(notification.id, now, body) for signer in receiver.signers)
        headers |= {"webhook-id": notification.id, "webhook-timestamp": str(int(now.timestamp()))}
        headers["webhook-signature"] = signatures
    return headers, body


def _standard(notification: Notification, receiver: Receiver, site: str) -> dict[str, object]:
    data = {"event": notification.event, "day": notification.day, "url": notification.link(site)}
    present = {name: value for name, value in (data | {"entry": notification.entry}).items() if value}
    return {"type": notification.type, "timestamp": notification.time, "data": present}


def _for_slack(notification: Notification, receiver: Receiver, site: str) -> dict[str, object]:
    """A message cannot be taken back, so it has no title, and Slack must not fetch the page's lead to show with it."""
    label = display.one_line(notification.event)
    label += f", {display.plain_date(notification.day)}" if notification.day else ""
    link = f"<{escape(notification.link(site), quote=False)}|{escape(label, quote=False)}>"
    words = _IN_WORDS[notification.type].format(hours=receiver.settings.quiet_hours)
    return {"text": f"{link} {words}.", "unfurl_links": False, "unfurl_media": False}
