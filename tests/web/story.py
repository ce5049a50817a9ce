"""A small story, a hostile one and a long one, as the documents that a worker would publish."""

import random
from dataclasses import replace
from datetime import date, timedelta

from socialtl.records import DayNotes, Entry, Overview, RunnerUp, ShownComment, ShownSentence, Subject, Thread, Volume

FIRST = date(2024, 3, 1)
HOSTILE = (
    '</script></title><script>window.hit=1</script><img src="x" onerror="window.hit=1"> ]]> &amp; {{ 7*7 }} '
    "[a](javascript:hit()) ![b](//x.example/b.png) **c** `d` www.x.example http://x.example a@x.example "
    "\x1b[31m\x00\u202e"
)


def day(number):
    return FIRST + timedelta(number)


def sentence(id, text, thread, **fields):
    defaults = {"article_id": f"a-{id}", "source": "Harbour Post", "url": f"https://post.example/{id}"}
    return ShownSentence(id=id, text=text, thread=thread, **defaults | {"published": "2024-03-01T09:00:00Z"} | fields)


def entry(number, sentences, comments=(), labels=None, event="fire", **fields):
    threads = tuple(Thread(id=id, label=label, since=FIRST) for id, label in (labels or {}).items())
    fields = {"status": "closed", "sentences": tuple(sentences), "comments": tuple(comments)} | fields
    return Entry(event=event, day=day(number), threads=threads, **fields).with_digest()


def without(found, id):
    sentences = tuple(item for item in found.sentences if item.id != id)
    comments = tuple(item for item in found.comments if item.id != id)
    return replace(found, sentences=sentences, comments=comments).with_digest()


ENTRIES = [
    entry(
        0,
        [
            sentence("s1", "The Port Authority closed two piers after a fire.", "port"),
            sentence("s2", "Ferries were sent to the north quay.", "ferry", correction="It was the north quay."),
        ],
        [
            ShownComment(id="c1", text="The ferry queue ran round the block.", author="Ines", sentence_id="s2"),
            ShownComment(id="c2", text="Thanks to every crew on duty."),
        ],
        {"port": "Authority", "ferry": "Ferries"},
        subjects=(Subject(id="b", label="blaze"),),
    ),
    entry(
        1,
        [sentence("s3", "We will rebuild.", "mayor", quoted=True, published="2024-03-02T18:30:00Z")],
        labels={"mayor": "Mayor"},
    ),
    entry(
        2,
        [
            sentence("s4", "The Port Authority blamed a welder named Quill.", "port"),
            sentence("s5", "Ferries ran on time again.", "ferry"),
        ],
        [
            ShownComment(id="c3", text="Sprinklers were due years ago. " * 30, author="Omar", sentence_id="s4"),
            ShownComment(id="c4", text="Mine was early for once.", author="Pia", sentence_id="s5"),
        ],
        {"port": "Port Authority", "ferry": "Ferries"},
        subjects=(Subject(id="i", label="inquiry"),),
    ),
    entry(3, [sentence("s6", "The piers reopened.", "port")], labels={"port": "Port Authority"}, status="open"),
]
OVERVIEW = Overview(
    event="fire",
    title="Harbour fire",
    timezone="Asia/Tokyo",
    volumes=tuple(Volume(day=day(number), articles=4 - number, comments=10 * number) for number in range(4)),
    recap=(day(2), day(9), day(0), day(3), day(1)),
)
NOTES = DayNotes(
    event="fire",
    day=day(2),
    runners_up=(RunnerUp(type="sentence", id="s9", text="Gulls came back.", score=0.4, reason="over the word limit"),),
)
STORY = [*ENTRIES, OVERVIEW, NOTES]

HOSTILE_EVENT = 'é "<b>{x}?#%41&: .atom'
HOSTILE_ENTRIES = [
    entry(
        number,
        [
            sentence(HOSTILE, HOSTILE, HOSTILE, url=url, source=HOSTILE, title=HOSTILE, correction=HOSTILE),
        ],
        [ShownComment(id=f"c\n{HOSTILE}", text=f"# {HOSTILE}\n\n- b\n1. c\n---", author=HOSTILE, sentence_id=HOSTILE)],
        {HOSTILE: HOSTILE},
        event=HOSTILE_EVENT,
        subjects=(Subject(id=HOSTILE, label=HOSTILE),),
    )
    for number, url in enumerate([" JavaScript:hit()", 'https://post.example/a)"><script>hit()</script>', "data:,x"])
]
HOSTILE_OVERVIEW = Overview(event=HOSTILE_EVENT, title=HOSTILE, recap=(day(0),))
HOSTILE_NOTES = DayNotes(
    event=HOSTILE_EVENT,
    day=day(0),
    runners_up=(RunnerUp(type="comment", id=HOSTILE, text=HOSTILE, credit=HOSTILE, score=1, reason=HOSTILE),),
)
HOSTILE_STORY = [*HOSTILE_ENTRIES, HOSTILE_OVERVIEW, HOSTILE_NOTES]


def long_story(days, seed=1):
    """Full days, of four sentences and five comments, on threads that come and go."""
    chance = random.Random(seed)
    words = ["harbour", "council", "ferry", "inquiry", "budget", "crews", "report", "delay", "residents", "vote"]

    def text(length):
        return " ".join(chance.choices(words, k=length)).capitalize() + "."

    entries = []
    for number in range(days):
        threads = [f"t{number // 5 + chance.randrange(8)}" for _ in range(4)]
        sentences = [sentence(f"s{number}-{place}", text(25), thread) for place, thread in enumerate(threads)]
        comments = [
            ShownComment(id=f"c{number}-{place}", text=text(70), author="Ines", sentence_id=chance.choice(sentences).id)
            for place in range(5)
        ]
        subjects = (Subject(id=str(number), label=text(2)),) if number % 40 == 0 else ()
        entries.append(entry(number, sentences, comments, {id: text(2) for id in threads}, "long", subjects=subjects))
    volumes = [
        Volume(day=found.day, articles=chance.randint(1, 40), comments=chance.randint(0, 900)) for found in entries
    ]
    recap = chance.sample([found.day for found in entries], days)
    return [*entries, Overview(event="long", title="The long inquiry", volumes=tuple(volumes), recap=tuple(recap))]
