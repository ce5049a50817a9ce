"""A small story on a worker's stages, with its days sealed or not."""

import random
from datetime import date

import pytest

from tests.engine.newsroom import LATER, article, build, comment
from tests.stream.stages import Stages, hurry
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY, OPINIONS

MONDAY, TUESDAY, THURSDAY = date(2024, 3, 11), date(2024, 3, 12), date(2024, 3, 14)
TITLE = "Fire destroys warehouses at Kelder harbour"
RESIGNED = "Mayor Elena Ruiz resigned after a vote of no confidence in the city council."
FIRST = article("a", f"{FIRE} {CLOSURE}", title=TITLE, source="Harbour Post", url="https://post.example/fire")
RECORDS = [
    FIRST,
    article("m", INQUIRY, 11),
    article("b", RESIGNED, 34),
    comment("c", OPINIONS[2], article_id="a", author="Ines", editors_pick=True),
]


class Story:
    def __init__(self, records, sealed):
        self.stages, self.records = Stages(random.Random(0)), []
        self.send(*records)
        if sealed:
            self.stages.start(shortlist=11)  # other settings seal the closed days
            self.send()
            assert self.stages.documents("seal")

    def send(self, *records):
        """Return the published entries by day, which must be those of a fresh build."""
        self.records += records
        self.stages.add(list(records))
        entries = self.stages.settle()
        assert entries == build([*self.records, *self.stages.documents("seal")], LATER, **dict(self.stages.settings))
        return {one.day: one for one in entries}

    def at_once(self, *records):
        """Return the entries before any day is computed."""
        self.records += records
        self.stages.add(list(records))
        return {one.day: one for one in self.stages.entries()}

    @property
    def drafts(self):
        return {one.day: one.draft for one in self.stages.documents("notes") if one.draft}


@pytest.fixture(params=["unsealed", "sealed"])
def start(request, monkeypatch):
    hurry(monkeypatch)
    return lambda *records: Story([*records, *RECORDS], request.param == "sealed")


def said(entry):
    return [one.text for one in entry.sentences]
