"""The two questions that we ask of Coral's GraphQL API."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from operator import eq
from typing import Any, NamedTuple

import orjson
from yarl import URL

from socialtl.formats.read import Fields, dig, objects_at, text_at
from socialtl.formats.read.importers import status_of
from socialtl.records.codec import parse_json
from socialtl.records.items import HIDING
from socialtl.records.times import instant_of, parse_moment
from stream.http_client import Client, Refused, RequestError

_IDS_PER_QUERY = 50

# No e-mail address is asked for.
_PARTS = """
fragment Parts on Comment {
  id body createdAt status deleted
  author { id username }
  parent { id }
  story { id url }
  tags { code }
  actionCounts { reaction { total } }
}"""
# With no `status`, an administrator is given comments of every status. Coral allows at most 50 a page.
_NEWEST = """
query Newest($after: Cursor, $site: ID) {
  comments(first: 50, after: $after, siteID: $site, orderBy: CREATED_AT_DESC) {
    nodes { ...Parts }
    pageInfo { hasNextPage endCursor }
  }
}"""


class CommentPage(NamedTuple):
    nodes: list[Fields]
    missing: Sequence[str] = ()  # ids that Coral has neither live nor in its archive
    error: str | None = None


class _Answer(NamedTuple):
    data: Fields
    errors: list[Fields]

    @property
    def cause(self) -> str | None:
        return _cause(self.errors[0]) if self.errors else None

    def is_whole(self, *place: str | int) -> bool:
        """Return whether no error concerns this part of the data. One with no path may concern any."""
        paths = (path if isinstance(path := error.get("path"), list) else [] for error in self.errors)
        return not any(all(map(eq, path, place)) for path in paths)

    def is_usable(self, node: Fields, *place: str | int) -> bool:
        """Return whether a comment is whole or is a takedown. A null from an error must not pass for no author."""
        return self.is_whole(*place) or status_of(node) in HIDING


class CoralApi:
    def __init__(self, url: URL, token: str, client: Client, site: str | None = None) -> None:
        self.url = url if url.path.rstrip("/").endswith("/api/graphql") else url / "api/graphql"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._client = client
        self._site = site

    async def pages_since(self, since: datetime) -> AsyncIterator[CommentPage]:
        """Yield comments by time of writing, newest first."""
        cursor, used = None, set()
        while True:
            answer = await self._ask(_NEWEST, {"after": cursor, "site": self._site})
            if not isinstance(listed := dig(answer.data, "comments", "nodes"), list):
                raise RequestError(f"Coral gave no list of comments ({answer.cause or 'and no error'})")
            nodes = {number: node for number, node in enumerate(listed) if isinstance(node, dict)}
            recent = {number: node for number, node in nodes.items() if not _is_older(node, since)}
            usable = [node for number, node in recent.items() if answer.is_usable(node, "comments", "nodes", number)]
            yield CommentPage(usable, error=answer.cause)
            if not listed or len(recent) < len(nodes) or not dig(answer.data, "comments", "pageInfo", "hasNextPage"):
                return
            cursor = dig(answer.data, "comments", "pageInfo", "endCursor")
            if str(cursor) in used:
                raise RequestError("Coral gives the same page again and again")
            used.add(str(cursor))

    async def pages_of(self, ids: Sequence[str]) -> AsyncIterator[CommentPage]:
        """Yield comments by id. Coral searches its archive only if no id of a query is live, so nulls are retried."""
        for start in range(0, len(ids), _IDS_PER_QUERY):
            wanted, again = ids[start : start + _IDS_PER_QUERY], False
            while wanted:
                names = {f"c{number}": name for number, name in enumerate(wanted)}
                declared = ", ".join(f"${alias}: ID!" for alias in names)
                asked = " ".join(f"{alias}: comment(id: ${alias}) {{ ...Parts }}" for alias in names)
                answer = await self._ask(f"query Shown({declared}) {{ {asked} }}", names)
                data = answer.data
                nodes = [one for alias, one in data.items() if isinstance(one, dict) and answer.is_usable(one, alias)]
                nulls = [name for alias, name in names.items() if data.get(alias, 0) is None and answer.is_whole(alias)]
                if again and len(nulls) == len(wanted):
                    yield CommentPage([], missing=nulls, error=answer.cause)
                    break
                yield CommentPage(nodes, error=answer.cause)
                wanted, again = nulls, True

    async def _ask(self, query: str, variables: dict[str, Any]) -> _Answer:
        payload = orjson.dumps({"query": query + _PARTS, "variables": variables})
        try:
            reply = parse_json((await self._client.request(self.url, self._headers, payload)).body)
        except Refused as error:
            raise RequestError(_refusal(parse_json(error.body), error.status), error.retry_after) from None
        if isinstance(data := dig(reply, "data"), dict):
            return _Answer(data, objects_at(reply, "errors"))
        if objects_at(reply, "errors"):
            raise RequestError(_refusal(reply, 200))
        raise RequestError("the answer is not from Coral's GraphQL API")


def _refusal(reply: Any, status: int) -> str:
    """Describe a refusal. Coral's web server answers with one `error`, and its GraphQL server with `errors`."""
    cause = _cause(next(iter(objects_at(reply, "errors")), dig(reply, "error")))
    told = cause if status == 200 else f"HTTP status {status}, {cause}"
    if status == 401:
        advice = ". The token is wrong, expired or revoked: make another with `coral-cli token:create`"
    elif cause == "USER_NOT_ENTITLED" or (status != 200 and not dig(reply, "errors")):
        advice = ". The token must be an administrator's"
    else:
        advice = ""
    return f"Coral refused the query ({told}){advice}"


def _cause(error: Any) -> str:
    found = text_at(error, "extensions", "code") or text_at(error, "code") or text_at(error, "message")
    return (found or "no reason given")[:200]


def _is_older(node: Fields, since: datetime) -> bool:
    try:
        return instant_of(parse_moment(node.get("createdAt")), UTC) < since
    except ValueError:
        return False  # it is reported when it is read
