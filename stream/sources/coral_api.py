"""The two questions that we ask of Coral's GraphQL API."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

import orjson
from yarl import URL

from socialtl.formats.importers.values import dig, objects_at, text_at
from socialtl.formats.reading import Fields
from socialtl.records.codec import parse_json
from socialtl.records.times import instant_of, parse_moment
from stream.sources.http import Client, SourceError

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


class CoralApi:
    def __init__(self, url: URL, token: str, client: Client, site: str | None = None) -> None:
        self.url = url if url.path.rstrip("/").endswith("/api/graphql") else url / "api/graphql"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._client = client
        self._site = site

    async def pages_since(self, since: datetime) -> AsyncIterator[list[Fields]]:
        """Comments by time of writing, newest first."""
        cursor, used = None, set()
        while True:
            data = await self._ask(_NEWEST, {"after": cursor, "site": self._site})
            nodes = objects_at(data, "comments", "nodes")
            recent = [node for node in nodes if not _is_older(node, since)]
            yield recent
            if not nodes or len(recent) < len(nodes) or not dig(data, "comments", "pageInfo", "hasNextPage"):
                return
            cursor = dig(data, "comments", "pageInfo", "endCursor")
            if str(cursor) in used:
                raise SourceError("Coral gives the same page again and again")
            used.add(str(cursor))

    async def pages_of(self, ids: Sequence[str]) -> AsyncIterator[list[Fields]]:
        """These comments, less any that Coral does not find."""
        for start in range(0, len(ids), _IDS_PER_QUERY):
            variables = {f"c{number}": name for number, name in enumerate(ids[start : start + _IDS_PER_QUERY])}
            declared = ", ".join(f"${name}: ID!" for name in variables)
            asked = " ".join(f"{name}: comment(id: ${name}) {{ ...Parts }}" for name in variables)
            data = await self._ask(f"query Shown({declared}) {{ {asked} }}", variables)
            yield [node for node in data.values() if isinstance(node, dict)]

    async def _ask(self, query: str, variables: dict[str, Any]) -> Fields:
        payload = orjson.dumps({"query": query + _PARTS, "variables": variables})
        answer = parse_json((await self._client.request(self.url, self._headers, payload)).body)
        if isinstance(data := dig(answer, "data"), dict):
            return data
        if errors := objects_at(answer, "errors"):
            cause = text_at(errors[0], "extensions", "code") or text_at(errors[0], "message")
            raise SourceError(f"Coral refused the query ({cause!s:.200}). The token must be an administrator's")
        raise SourceError("the answer is not from Coral's GraphQL API")


def _is_older(node: Fields, since: datetime) -> bool:
    try:
        return instant_of(parse_moment(node.get("createdAt")), UTC) < since
    except ValueError:
        return False  # it is reported when it is read
