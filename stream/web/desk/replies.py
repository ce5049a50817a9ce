"""The answer to a press. The script shows it over the page, and with no script it is a page of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from aiohttp import web

from socialtl.errors import BadRecordError
from socialtl.records import Record, dump_record, parse_record
from socialtl.records.codec import parse_json
from stream.web.desk.session import Session
from stream.web.site import page

SESSION = web.RequestKey("session", Session)
SCRIPT_HEADER = "X-Desk-Script"

Form = Mapping[str, str]


@dataclass
class DeskReply(Exception):
    """A message, with a button for each of the `choices`. Each sends the form again, with some fields changed."""

    message: str
    status: int = 200
    choices: Mapping[str, Form] = field(default_factory=dict)
    asks_sign_in: bool = False

    def response(self, request: web.Request, form: Form) -> web.Response:
        kept = {name: value for name, value in form.items() if name not in ("proof", "name", "token")}
        return desk_page(request, "reply.html", self.status, reply=self, kept=kept)


def desk_page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    return page(request, f"desk/{template}", status, session=request.get(SESSION), pack=pack, **values)


def pack(*records: Record) -> str:
    """Return records as a form's value. It is percent-encoded, so that a browser leaves every character as it is."""
    return quote(b"[%b]" % b",".join(map(dump_record, records)), safe=",:[]{}")


def unpack(value: str, typed: Mapping[str, object]) -> list[Record]:
    """Return the records in a form's value, with what was typed beside the button."""
    packed = parse_json(unquote(value))
    if not (isinstance(packed, list) and packed and all(isinstance(one, dict) for one in packed)):
        raise DeskReply("The desk has no such action.", 400)
    try:
        return [parse_record({**fields, **typed}, "control") for fields in packed]
    except BadRecordError as error:
        raise DeskReply(f"Nothing was sent: {error}.", 400) from None


async def read_form(request: web.Request) -> dict[str, str]:
    try:
        return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
    except (ValueError, LookupError):
        raise web.HTTPBadRequest(text="The form cannot be read.") from None


def see(address: str) -> web.Response:
    return web.Response(status=303, headers={"Location": address})
