"""Small invented records for tests, and a seeded feed with every kind of change in it."""

import random
from datetime import UTC, datetime, timedelta

import orjson

from socialtl.engine.engine import Engine
from socialtl.records import parse_record
from socialtl.settings import Settings

START = datetime(2024, 3, 11, tzinfo=UTC)
LATER = START + timedelta(60)

ACTORS = ["The Port Authority", "Mayor Ines Calder", "The Coast Guard", "Norvik Shipping", "The dockers' union"]
DEEDS = ["closed", "inspected", "reopened", "evacuated", "condemned", "sealed", "searched", "sold", "flooded"]
PLACES = ["warehouse", "ferry terminal", "grain silo", "fuel depot", "customs shed", "fish market", "dry dock"]
CAUSES = ["after smoke spread overnight", "as investigators arrived", "despite loud protests", "under a court order"]
WHERE = ["near the harbour", "beside the canal", "on Tern Island", "behind the old mill", "along Quay Street"]
FEELINGS = ["I have worked at", "My family depends on", "Nobody warned us about", "We all walk past"]
HOPES = ["deserve a full public inquiry", "need honest answers soon", "want the repairs paid for", "hope jobs are safe"]


def at(hours):
    return (START + timedelta(hours=hours)).isoformat()


def article(name, text, hours=10, **fields):
    return parse_record({"id": name, "published": at(hours), "text": text, "events": ["fire"]} | fields, "article")


def comment(name, text, hours=12, **fields):
    return parse_record({"id": name, "published": at(hours), "text": text} | fields, "comment")


def notice(kind, name, status=None, **fields):
    return parse_record({"id": name, "status": status} | fields, kind)


def event(name="fire", **fields):
    return parse_record({"id": name} | fields, "control")


def decision(action, **fields):
    return parse_record({"action": action} | fields, "control")


def edit(part, **fields):
    return parse_record({"event": "fire", "part": part} | fields, "control")


def build(records, now=LATER, **settings):
    engine = Engine(Settings(**settings))
    engine.add(records)
    engine.advance(now)
    return engine.entries()


def as_bytes(entries):
    return b"".join(orjson.dumps(entry) + b"\n" for entry in entries)


def texts(entries):
    return [one.text for entry in entries for one in (*entry.sentences, *entry.comments)]


def news(rng):
    when = rng.choice(["", "", "", " on Monday", " on Wednesday"])
    parts = [rng.choice(words) for words in (ACTORS, DEEDS, PLACES, WHERE, CAUSES)]
    return "{} {} the {} {}{when} {}.".format(*parts, when=when)


def opinion(rng):
    place, where = rng.choice(PLACES), rng.choice(WHERE)
    return (
        f"{rng.choice(FEELINGS)} the {place} {where}, and for {rng.randrange(2, 40)} years it seemed safe. "
        f"Now that it is {rng.choice(DEEDS)}, people here {rng.choice(HOPES)}."
    )


class Feed:
    """Draws records over a small set of ids, so that copies, removals and decisions keep meeting."""

    def __init__(self, seed, articles=10, comments=24, days=5):
        self.rng, self.days = random.Random(seed), days
        self.articles = [f"a{number}" for number in range(articles)]
        self.comments = {f"c{n}": self.rng.choice([*self.articles, None, None, "absent"]) for n in range(comments)}
        self.written = [news(self.rng)]

    def records(self, count):
        makers = [self.article, self.comment, self.notice, self.decision, self.event]
        return [self.rng.choices(makers, [8, 12, 2, 2, 1])[0]() for _ in range(count)]

    def sometimes(self, chance, *values):
        return self.rng.choice(values) if self.rng.random() < chance else None

    def hours(self):
        return self.rng.randrange(self.days * 24)

    def age(self):
        return {"updated": self.sometimes(0.3, at(self.hours())), "version": self.sometimes(0.3, 1, 2, 10)}

    def article(self):
        sentences = [self.sometimes(0.15, *self.written) or news(self.rng) for _ in range(self.rng.randint(1, 3))]
        self.written += sentences
        return article(
            self.rng.choice(self.articles),
            " ".join(sentences),
            self.hours(),
            events=self.sometimes(0.3, ["fire"], ["strike"]),
            status=self.sometimes(0.15, "usable", "usable", "withheld"),
            embargoed=self.sometimes(0.1, at(self.hours())),
            **self.age(),
        )

    def comment(self):
        name = self.rng.choice(list(self.comments))
        return comment(
            name,
            opinion(self.rng),
            self.hours(),
            article_id=self.comments[name],
            events=self.sometimes(0.2, ["fire"], ["strike"]),
            author=self.sometimes(0.8, "Ada", "Bo", "Cy", "Di", "Eli", "Flo"),
            upvotes=self.rng.randrange(30),
            editors_pick=self.sometimes(0.3, True),
            status=self.sometimes(0.3, "approved", "approved", "pending", "rejected"),
            **self.age(),
        )

    def notice(self):
        if self.rng.random() < 0.5:
            status = self.rng.choice(["rejected", "pending", "approved", "deleted"])
            return notice("comment", self.rng.choice(list(self.comments)), status, **self.age())
        status = self.rng.choice(["withheld", "withheld", "usable", "usable", "canceled", None])
        embargo = None if status else at(self.hours())
        return notice("article", self.rng.choice(self.articles), status, embargoed=embargo, **self.age())

    def decision(self):
        targets = {
            "sentence": self.rng.choice(self.written),
            "comment": self.rng.choice(list(self.comments)),
            "article": self.rng.choice(self.articles),
            "author": self.rng.choice(["Ada", "Bo"]),
            "phrase": self.rng.choice(["dry dock", "Tern Island"]),
            "day": at(self.hours())[:10],
        }
        kind = self.rng.choice(list(targets))
        action = self.rng.choice(["pin", "pin", "veto", "veto", "clear", "clear", "erase"])
        scope, updated = self.sometimes(0.6, "fire", "strike"), self.sometimes(0.5, at(self.hours()))
        return decision(action, event=scope, updated=updated, **{kind: targets[kind]})

    def event(self):
        return event(
            self.rng.choice(["fire", "strike"]),
            keywords=self.rng.sample(["harbour", "canal", "quay street", "mill", "union"], self.rng.randint(0, 3)),
            seeds=self.sometimes(0.2, [self.rng.choice(self.written)]),
            timezone=self.sometimes(0.3, "Asia/Tokyo", "America/Los_Angeles"),
            comments=self.sometimes(0.15, "picked", "off"),
            end=self.sometimes(0.1, at(72)[:10]),
            updated=self.sometimes(0.2, at(self.hours())),
        )
