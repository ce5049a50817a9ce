"""Comments that came before their article."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Container, Iterator

from socialtl.engine.copies import Copy
from socialtl.engine.journal import Journal
from socialtl.records import Comment

GROUP = "waiting"
MOST_COMMENTS = 100_000
MOST_CHARACTERS = 50_000_000


class WaitingRoom:
    def __init__(self, journal: Journal, most: int) -> None:
        self._journal, self._most = journal, most
        self._comments: OrderedDict[int, Comment] = OrderedDict()
        self._by_article: defaultdict[str | None, set[int]] = defaultdict(set)
        self._characters = 0

    def __len__(self) -> int:
        return len(self._comments)

    def add(self, copy: Copy[Comment]) -> None:
        comment, arrival = copy
        if arrival not in self._comments:
            self._comments[arrival] = comment
            self._by_article[comment.article_id].add(arrival)
            self._characters += len(comment.text)
            self._journal.add(GROUP, arrival, comment)

    def overflow(self) -> Iterator[Copy[Comment]]:
        """Remove the comments that have waited longest, until the rest are within the limits."""
        while len(self._comments) > self._most or self._characters > MOST_CHARACTERS:
            yield self._remove(next(iter(self._comments)))

    def of(self, article_id: str) -> list[Copy[Comment]]:
        return [Copy(self._comments[arrival], arrival) for arrival in sorted(self._by_article.get(article_id, ()))]

    def release(self, article_id: str) -> list[Copy[Comment]]:
        return [self._remove(copy.arrival) for copy in self.of(article_id)]

    def scrub(self, what_remains: Callable[[Comment], object], ids: Container[str] | None = None) -> None:
        """Apply the erasures to the comments with these ids, or to all."""
        for arrival, comment in [pair for pair in self._comments.items() if ids is None or pair[1].id in ids]:
            if (remains := what_remains(comment)) is not comment:
                self._remove(arrival)
                if isinstance(remains, Comment):
                    self.add(Copy(remains, arrival))

    def _remove(self, arrival: int) -> Copy[Comment]:
        comment = self._comments.pop(arrival)
        self._characters -= len(comment.text)
        siblings = self._by_article[comment.article_id]
        siblings.remove(arrival)
        if not siblings:
            del self._by_article[comment.article_id]
        self._journal.drop(GROUP, arrival)
        return Copy(comment, arrival)
