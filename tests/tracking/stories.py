"""Invented stories, and a way to run the tracker over them."""

from datetime import date, timedelta
from itertools import groupby

from socialtl.analysis import analyse_article
from socialtl.model_file import load_model
from socialtl.records import Article, Event
from socialtl.settings import Settings
from socialtl.text.phrases import KeywordIndex
from socialtl.tracking.tracker import TrackerCandidate, start_tracking, track_day

IDF = load_model(None).tracker.idf
START = date(2024, 3, 1)

FIRE = [
    "A fire tore through a grain warehouse at Kelmouth harbour overnight.\nFirefighters fought the blaze for six hours "
    "as smoke covered the docks.\nHarbour master Ines Valdorra closed the port to ships.",
    "Firefighters were still damping down the Kelmouth harbour warehouse after the grain fire.\nInes Valdorra, the "
    "harbour master, kept the docks closed.\nSmoke from the blaze shut two schools.",
    "The Kelmouth harbour fire destroyed 9,000 tonnes of grain, the warehouse owner said.\nFirefighters found no one "
    "inside after the blaze.\nShips waited outside the docks on the orders of Ines Valdorra.",
    "Kelmouth harbour reopened one dock as firefighters left the burnt grain warehouse.\nInes Valdorra said the blaze "
    "had damaged two cranes.\nThe smoke has cleared from the port.",
    "Engineers began to pull down the grain warehouse gutted by the fire at Kelmouth harbour.\nHarbour master Ines "
    "Valdorra expects ships back at all docks soon.\nFirefighters believe the blaze began in a conveyor.",
]
CHESS = [
    "Grandmaster Tomas Brelick won the opening game of the Ostrava chess final.\nHe sacrificed a bishop against "
    "champion Mira Anand.\nThe chess match runs for twelve games.",
    "Mira Anand levelled the Ostrava chess final with a rook endgame.\nTomas Brelick resigned the game after sixty "
    "moves.\nThe champion called it her best chess of the match.",
    "The third game of the chess final in Ostrava was drawn.\nTomas Brelick and Mira Anand repeated moves with a "
    "bishop each.\nThe match is tied.",
    "Tomas Brelick took the lead in the Ostrava chess match.\nChampion Mira Anand blundered a rook late in the "
    "game.\nThe final resumes after a rest day.",
]
OTHER_FIRE = (
    "A fire gutted a bakery in Dunswick on Friday.\nFirefighters rescued the baker, Olaf Renner, from the flat above."
    "\nDunswick council said the ovens had been inspected."
)
CATS = [
    "Rangers counted nine jaguar cubs in the rainforest reserve.\nThe cats hunt along the river, biologists said.",
    "A jaguar crossed the river into the reserve, rangers said.\nBiologists track the cats through the rainforest.",
    "Biologists fitted a collar to a jaguar in the reserve.\nRangers hope that the cats will raise cubs there.",
    "Poachers shot a jaguar near the rainforest reserve.\nRangers fear for her cubs and the other cats.",
]
CARS = [
    "Jaguar unveiled an electric saloon at the motor show.\nThe carmaker promised dealers a longer battery range.",
    "Jaguar recalled its electric saloon over a battery fault.\nThe carmaker told dealers to halt sales.",
]


def articles(texts, first_day=0, prefix="a", a_day=1):
    return [
        Article(id=f"{prefix}{number}", published=START + timedelta(first_day + number // a_day), text=text)
        for number, text in enumerate(texts)
    ]


def fold(feed, labels=None, tagged=False, settings=None, **definition):
    """Each day's verdicts and the state after it."""
    event = Event(id="story", **definition)
    state, keywords = start_tracking(event, IDF), KeywordIndex({event.id: event.keywords})
    for day, group in groupby(sorted(feed, key=lambda one: (one.published, one.id)), lambda one: one.published):
        candidates = [
            TrackerCandidate(
                analyse_article(one, day),
                "central" if keywords.match(one.text or "") else None,
                (labels or {}).get(one.id, tagged or None),
            )
            for one in group
        ]
        verdicts, state = track_day(
            state, day, candidates, event, settings or Settings(), load_model(), with_paragraphs=True
        )
        yield verdicts, state


def track(feed, **options):
    return {verdict.article_id: verdict for verdicts, _ in fold(feed, **options) for verdict in verdicts}


def accepted(feed, **options):
    return {name for name, verdict in track(feed, **options).items() if verdict.accepted}
