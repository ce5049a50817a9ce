from datetime import date

from socialtl.analysis import analyse_article
from socialtl.records import Article

WEDNESDAY = date(2024, 3, 13)


def sentences(text=None, day=WEDNESDAY, **fields):
    return analyse_article(Article(id="a", published=day, text=text, **fields), day).sentences


def texts(text=None, **fields):
    return [sentence.text for sentence in sentences(text, **fields)]


def shown(text=None, **fields):
    return [sentence.text for sentence in sentences(text, **fields) if sentence.standalone]
