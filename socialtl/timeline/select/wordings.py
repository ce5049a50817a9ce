"""Chooses, of several sentences that tell one piece of news, the one to show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from socialtl.analysis import Sentence
from socialtl.lang import Claim
from socialtl.records.times import instant_of
from socialtl.settings import Settings
from socialtl.timeline.select.ranking import precedence


@dataclass(frozen=True)
class Wordings:
    """A day's sentences and their values, by row."""

    sentences: Sequence[Sentence]
    values: Sequence[float]
    settings: Settings
    zone: tzinfo
    _claims: dict[int, Claim] = field(default_factory=dict)

    def claim(self, row: int) -> Claim:
        if row not in self._claims:
            self._claims[row] = Claim.of(self.sentences[row].text, self.sentences[row].terms)
        return self._claims[row]

    def time(self, row: int) -> datetime:
        article = self.sentences[row].article
        return max(instant_of(time, self.zone) for time in (article.published, article.updated) if time)

    def best_of(self, group: list[int]) -> int:
        """Choose the latest state and figures, from the preferred source, as corrected, best worded, and earliest."""
        group = self._with_latest_figures(self._in_latest_state(group))
        best_last = sorted(group, key=self.values.__getitem__)
        wording = {self.sentences[row].text: self.values[row] for row in best_last}

        def preference(row: int) -> tuple[object, ...]:
            sentence = self.sentences[row]
            priority, *earliness = precedence(sentence.article, self.settings, self.zone)
            standing = priority, not sentence.article.correction, sentence.moved_by is not None  # a move may be refused
            return *standing, -wording[sentence.text], *earliness, sentence.index

        return min(group, key=preference)

    def _in_latest_state(self, group: list[int]) -> list[int]:
        newest = max(group, key=self.time)
        is_as_late = {row: self.time(row) == self.time(newest) for row in group}
        return [row for row in group if is_as_late[row] or not self.claim(row).reverses(self.claim(newest))]

    def _with_latest_figures(self, group: list[int]) -> list[int]:
        """Where the times are the same, as with bare dates, the larger count is taken for the later."""
        counting = [row for row in group if self.claim(row).figures]
        if len({self.claim(row).figures for row in counting}) <= 1:
            return group
        latest = self.claim(max(counting, key=lambda row: (self.time(row), self.claim(row).largest))).figures
        return [row for row in counting if self.claim(row).figures == latest]
