"""Invented data in which the labels follow simple rules, so that a learner can be seen to find them."""

import json
import random
from datetime import date, timedelta

START = date(2024, 3, 4)
WORDS = """harbour council grain tanker bridge union ferry quarry school clinic railway orchard museum tunnel reservoir
airfield foundry market library stadium prison canal bakery hotel cinema garage warehouse
vineyard chapel depot""".split()
VERBS = "closed blocked bought flooded repaired inspected opened sold damaged rebuilt".split()


def sentence(chance, ending=""):
    first, second, third, fourth = chance.sample(WORDS, 4)
    return f"{first.title()} {second} crews {chance.choice(VERBS)} a {third} near a {fourth}{ending}."


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_articles(folder, count=30):
    """The abstract is the last sentence, and the picks are the short comments: the opposite of the usual."""
    chance, articles, comments = random.Random(0), [], []
    for number in range(count):
        body = [sentence(chance) for _ in range(6)]
        articles.append({"id": f"a{number}", "text": " ".join(body), "abstract": body[-1]})
        for place in range(8):
            text = " ".join(sentence(chance) for _ in range(4 if place < 2 else 9))
            comments.append(
                {"id": f"c{number}-{place}", "article_id": f"a{number}", "text": text, "editors_pick": place < 2}
            )
    write(folder / "articles.jsonl", articles)
    write(folder / "comments.jsonl", comments)


def story(seed):
    """Twelve days. On three, something happens that several outlets report and a later article recalls."""
    chance, articles, reference = random.Random(seed), [], {}
    key_days = chance.sample(range(11), 3)
    for offset in range(12):
        day = START + timedelta(offset)
        news = sentence(chance, f" on {day:%A}")
        for outlet in range(4 if offset in key_days else 1):
            lead = (
                news.replace("crews", ["crews", "teams", "workers", "staff"][outlet])
                if offset in key_days
                else sentence(chance)
            )
            text = " ".join([lead, *(sentence(chance) for _ in range(4))])
            articles.append({"id": f"{offset}-{outlet}", "published": str(day), "text": text})
        if offset in key_days:
            reference[str(day)] = [news]
            recalled = news.replace(f"{day:%A}", f"March {day.day}")
            articles.append({"id": f"{offset}-later", "published": str(START + timedelta(20)), "text": recalled})
    return articles, reference


def write_story(folder, seed):
    articles, reference = story(seed)
    write(folder / "articles.jsonl", articles)
    write(folder / "timelines.jsonl", [{"name": "desk", "days": reference}])
