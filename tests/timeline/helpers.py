"""An invented harbour fire, and a fold over its days that needs no engine."""

from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

from socialtl.analysis import analyse_article
from socialtl.editorial.fingerprints import fingerprints_of
from socialtl.editorial.rules import Rules
from socialtl.model_file import load_model
from socialtl.records import Article, Comment, Decision, Event
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.settings import Settings
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory
from socialtl.timeline.memory import PastDay, remember
from socialtl.timeline.prepare import prepare_day
from socialtl.timeline.recap import recap_model

DAY = date(2024, 3, 13)
FIRE = "A fire destroyed three warehouses at Kelder harbour and forced the evacuation of the old town."
CLOSURE = "The Port Authority closed the main shipping channel to all cargo vessels."
INQUIRY = "Mayor Elena Ruiz ordered an independent inquiry into the failed sprinkler system."
SCHOOLS = "Thick smoke kept primary schools shut across the eastern districts of the city."
STORY = f"{FIRE} {CLOSURE} {INQUIRY}"
OPINIONS = [
    "Closing the shipping channel will hurt small importers like us, as our cargo is already weeks late.",
    "An inquiry is welcome, but the sprinkler system failed its inspection last year and nobody acted.",
    "My mother left the old town during the evacuation, and the volunteers looked after her wonderfully.",
    "Those warehouses held my uncle's fishing nets, and the fire has taken his whole livelihood.",
    "Ruiz voted to cut the safety budget, so an independent chair matters a great deal here.",
    "Vessels could be sent to the northern quay if the Port Authority dredged it as promised.",
    "Kelder has rebuilt its harbour twice before, and neighbours will pull together again.",
]


def article(name, text, day=0, hour=12, **fields):
    published = datetime(2024, 3, 13, hour, tzinfo=UTC) + timedelta(days=day)
    return Article(id=name, published=published, text=text, **fields)


def comment(name, text, **fields):
    return Comment(id=name, published=datetime(2024, 3, 13, 15, tzinfo=UTC), text=text, **{"article_id": "a", **fields})


def readers():
    return [comment(f"c{number}", text, author=f"Reader {number}") for number, text in enumerate(OPINIONS)]


def decide(action, **target):
    return Decision(action=action, **{"event": "fire", **target})


def analysed(record):
    return analyse_article(record, record.published.date())


def pool_of(articles, comments=(), decisions=(), day=DAY, event=None):
    """The comments all belong to the first day."""
    ordered = sorted(map(analysed, articles), key=lambda one: (one.day, one.article.id))
    own = sorted(comments, key=lambda one: one.id) if day == DAY else []
    return DayPool(
        Event(id="fire", **event or {}),
        day,
        tuple(one for one in ordered if (one.day - day).days >= -3),
        tuple(analyse_comments(own, load_model())),
        rules=Rules(decisions, [found for one in ordered for found in fingerprints_of(one)]),
    )


def compose_days(articles, comments=(), decisions=(), event=None, **settings):
    """The composed day for each day of publication, in order."""
    chosen, model, memory, days = Settings(**settings), load_model(), Memory(), []
    for day in sorted({record.published.date() for record in articles}):
        prepared = prepare_day(pool_of(articles, comments, decisions, day, event), chosen, model)
        entry, notes, remembered = compose_day(prepared, memory, chosen, model)
        memory = remember(memory, PastDay(day, remembered, entry), chosen, model, {})
        days.append(SimpleNamespace(entry=entry, notes=notes, memory=memory))
    return days


def entry_of(*inputs, **options):
    """The last day's entry."""
    return compose_days(*inputs, **options)[-1].entry


def recap_of(pool, scores, limit=None, **settings):
    """The texts of a recap's day, given a score for each of the pool's sentences."""
    chosen, model = Settings(**settings), recap_model(load_model())
    hindsight = dict(zip((sentence for one in pool.articles for sentence in one.sentences), scores, strict=True))
    return texts(compose_day(prepare_day(pool, chosen, model, hindsight, limit), Memory(), chosen, model).entry)


def texts(entry):
    return [sentence.text for sentence in entry.sentences] if entry else []


def featured(entry):
    return {one.id for one in entry.comments}
