"""One round of a source, and a stand-in for Coral's API."""

import asyncio
import json


def one_round(source):
    sent = []

    async def deliver(records):
        sent.extend(records)

    asyncio.run(source.round(deliver))
    return sent


class FakeCoral:
    """Pages as Coral does: 50 at a time, newest first, with a time as the cursor."""

    def __init__(self):
        self.comments = {}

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
        if request.headers["Authorization"] != "Bearer secret":
            reply = {"data": None, "errors": [{"extensions": {"code": "USER_NOT_ENTITLED"}}]}
        else:
            reply = {"data": self._data(**json.loads(request.body))}
        return 200, {}, json.dumps(reply).encode()

    def _data(self, query, variables):
        if "comments(" not in query:
            return {alias: self.comments.get(name) for alias, name in variables.items()}
        newest = sorted(self.comments.values(), key=lambda comment: comment["createdAt"], reverse=True)
        rest = [comment for comment in newest if comment["createdAt"] < (variables["after"] or "9")]
        page = {"hasNextPage": len(rest) > 50, "endCursor": rest[:50][-1]["createdAt"] if rest else None}
        return {"comments": {"nodes": rest[:50], "pageInfo": page}}
