"""Scores items on arrival. It lives in a process of its own, since scoring costs as much as all of Faust."""

from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from socialtl.analysis import SetAside
from socialtl.engine.store import read_versions
from socialtl.model import Model
from socialtl.records import Comment, Item, Position
from socialtl.records.items import HIDING
from socialtl.records.outputs import CommentScore, SentenceScore
from socialtl.scoring import score_comments, score_sentences
from socialtl.text import clear_caches
from stream.kafka.config import KafkaConfig
from stream.kafka.dead_letters import dead_letter
from stream.kafka.transactions import Outgoing
from stream.tables import bundled


@dataclass(frozen=True)
class Scorer:
    config: KafkaConfig
    model: Model

    def score(self, lines: bytes) -> tuple[list[Outgoing], list[Outgoing]]:
        """Return the messages for the scores topic, and the dead letters of items that are set aside."""
        refused: list[Outgoing] = []
        scores = (orjson.dumps(score) + b"," for score in self._scores(lines, refused))
        return [Outgoing(self.config.output("scores"), 0, b"[%b]" % one[:-1]) for one in bundled(scores)], refused

    def forget(self) -> None:
        clear_caches()

    def _scores(self, lines: bytes, refused: list[Outgoing]) -> Iterator[SentenceScore | CommentScore]:
        comments: dict[int, Comment] = {}
        for item, arrival in read_versions(lines):
            if not isinstance(item, Item) or item.status in HIDING:
                continue
            if isinstance(item, Comment):
                comments[arrival] = item
            elif isinstance(scored := score_sentences(item, self.model), SetAside):
                refused.append(dead_letter(self.config, Position.of(arrival), scored.reason))
            else:
                yield from (SentenceScore(article_id=item.id, index=one.index, score=score) for one, score in scored)
        scores = score_comments(list(comments.values()), self.model)
        for (arrival, comment), score in zip(comments.items(), scores, strict=True):
            if isinstance(score, SetAside):
                refused.append(dead_letter(self.config, Position.of(arrival), score.reason))
            else:
                yield CommentScore(id=comment.id, article_id=comment.article_id, score=score)
