"""One round of a source, and stand-ins for the topics and for Coral's API."""

import asyncio
import json
from copy import deepcopy

from stream.storage.interface import NEWSROOM, Sent


class Log:
    """The input topics, as a list."""

    def __init__(self):
        self.sent = []

    def add(self, records, sender=NEWSROOM):
        for record in records:
            self.sent.append(Sent(record, sender, len(self.sent)))

    def reader(self):
        """As a process that has just started reads them."""
        read = 0

        def new_items():
            nonlocal read
            start, read = read, len(self.sent)
            return self.sent[start:]

        return new_items


def one_round(source, log=None, sound=None):
    log = log or Log()
    start = len(log.sent)

    async def deliver(records, sender):
        log.add(records, sender)

    went_well = asyncio.run(source.round(deliver))
    assert sound in (None, went_well)
    return [sent.item for sent in log.sent[start:]]


class FakeCoral:
    """Pages as Coral does: 50 at a time, newest first, with a time as the cursor. The archive is a last resort."""

    def __init__(self):
        self.comments, self.archive = {}, {}
        self.spoil = lambda reply, variables: None

    def write(self, name, when, story="https://www.post.example/dam/", **more):
        self.comments[name] = {
            "id": name,
            "body": "<div>Open the gates.</div>",
            "createdAt": when.isoformat(),
            "status": "NONE",
            "deleted": False,
            "author": {"id": "u1", "username": "Ann"},
            "parent": None,
            "story": {"id": "s1", "url": story},
            "tags": [],
            "actionCounts": {"reaction": {"total": 0}},
        } | more

    def __call__(self, request):
        if request.path != "/api/graphql":
            return 404, {}, b""
        if request.headers["Authorization"] == "Bearer moderator":
            return 400, {}, b'{"error": {"code": "RAW_QUERY_NOT_AUTHORIZED"}}'
        if request.headers["Authorization"] != "Bearer secret":
            return 401, {}, b'{"error": {"code": "TOKEN_INVALID"}}'
        asked = json.loads(request.body)
        reply = {"data": deepcopy(self._data(**asked))}
        self.spoil(reply, asked["variables"])
        return 200, {}, json.dumps(reply).encode()

    def _data(self, query, variables):
        if "comments(" not in query:
            searched = self.comments if self.comments.keys() & variables.values() else self.archive
            return {alias: searched.get(name) for alias, name in variables.items()}
        newest = sorted(self.comments.values(), key=lambda comment: comment["createdAt"], reverse=True)
        rest = [comment for comment in newest if comment["createdAt"] < (variables["after"] or "9")]
        page = {"hasNextPage": len(rest) > 50, "endCursor": rest[:50][-1]["createdAt"] if rest else None}
        return {"comments": {"nodes": rest[:50], "pageInfo": page}}
