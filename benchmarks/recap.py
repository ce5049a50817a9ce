"""A recap of each Timeline17 event from raw text, beside sumy's LexRank on each day of publication."""

import re
from collections import defaultdict
from datetime import UTC, date, datetime
from statistics import mean

import orjson
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.corpus import read
from benchmarks.measuring import cpu_time, report
from socialtl.engine.engine import Engine
from socialtl.engine.queries import recap_event
from socialtl.model_file import load_model
from socialtl.records import Event, parse_record
from socialtl.settings import Settings
from socialtl.timeline.recap import RecapRequest

_LEXRANK_EVERY = 10  # it is timed on every tenth day


class QuickTokenizer:
    """Cheaper than sumy's own, which needs a download from NLTK, so it flatters the baseline."""

    language = "english"
    to_sentences = staticmethod(re.compile(r"(?<=[.!?])\s+").split)
    to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)


def lexrank(texts, sentences):
    summarise = LexRankSummarizer(Stemmer("english"))
    summarise.stop_words = get_stop_words("english")
    for text in texts:
        summarise(PlaintextParser.from_string(text, QuickTokenizer()).document, sentences)


def our_recap(articles, keywords, request):
    engine = Engine()
    engine.add([Event(id="e", keywords=tuple(keywords)), *(parse_record(one | {"events": ["e"]}) for one in articles)])
    engine.set_clock(datetime.now(UTC))
    [story] = engine.states()
    assert recap_event(story, request, engine.model)


def time_event(folder):
    articles, keywords = read(folder / "articles.jsonl.gz"), orjson.loads((folder / "keywords.json").read_bytes())
    reference = orjson.loads((folder / "timelines.jsonl").read_bytes().splitlines()[0])["days"]
    sentences = round(mean(map(len, reference.values())))
    request = RecapRequest(
        len(reference), sentences, date.fromisoformat(min(reference)), date.fromisoformat(max(reference))
    )
    by_day = defaultdict(list)
    for article in articles:
        by_day[article["published"]].append(article["text"][:30_000])  # it is quadratic, and a few pages are huge
    sample = ["\n\n".join(texts) for texts in list(by_day.values())[::_LEXRANK_EVERY]]
    ours = cpu_time(lambda: our_recap(articles, keywords, request))
    return ours, cpu_time(lambda: lexrank(sample, sentences)) * len(by_day) / len(sample)


def recap(data, folder):
    load_model().parser(Settings()).load()
    ours, theirs = zip(*map(time_event, sorted(data.glob("timelines/t17/*/"))), strict=True)
    ratios = sorted(slow / quick for quick, slow in zip(ours, theirs, strict=True))
    result = (
        f"{mean(ours):.1f} s of CPU: {sum(theirs) / sum(ours):.0f}x LexRank ({ratios[0]:.0f}x to {ratios[-1]:.0f}x)"
    )
    report("recap of a Timeline17 event from raw text, mean", result)
