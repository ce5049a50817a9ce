"""Editors' labels on sentences and titles, and the heads' examples that they make."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, with_config

from socialtl.analysis import AnalysedArticle, Sentence, analyse_article, title_of
from socialtl.model import Model, Reading
from socialtl.records import Article
from socialtl.scoring.news.features import SentenceReader, meaning_of, read_title
from socialtl.scoring.sentences.word_features import CONTEXT_DAYS
from socialtl.settings import Settings
from socialtl.text.encoder import Encoder
from socialtl.training.corpus import UNDATED, Collection, Report, Unit, read_values

# Main news, other news, weak, background, off the story or on a false day; then dangling, junk, or both.
Label = Annotated[str, Field(pattern=r"^(?:[MNWBOF]d?j?|d|j)$")]
_SHORTEST_LINE, _LONGEST_LINE = 4, 14  # words


@with_config(ConfigDict(extra="forbid", str_strip_whitespace=True))
@dataclass(frozen=True)
class LabelledArticle:
    """Labels by `text_hash` on an `article` of the collection `story`, or by the text itself on one that is in none."""

    story: str = ""
    article: str | None = None
    day: date | None = None  # for which the sentences were judged, if not the article's own
    keywords: tuple[str, ...] = ()
    source: str | None = None
    title: dict[str, Label] = field(default_factory=dict)
    sentences: dict[str, Label] = field(default_factory=dict)


class LabelledText(NamedTuple):
    unit: Unit
    source: Sentence | str  # or a title
    reading: Reading
    label: str


def text_hash(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:8]


def labelled_texts(
    labels: Sequence[LabelledArticle], collections: Sequence[Collection], settings: Settings, model: Model
) -> Iterator[LabelledText]:
    """Yield each labelled text that can be found, read as the day's judge would read it."""
    by_name = {one.name: one for one in collections}
    for name, group in groupby(sorted(labels, key=lambda one: one.story), key=lambda one: one.story):
        own, collection = list(group), by_name.get(name)
        held = {one.article.id: one for one in collection.articles} if collection else {}
        found = ((one, held.get(one.article) if one.article else _own_article(one, at)) for at, one in enumerate(own))
        pairs = [(one, article) for one, article in found if article]
        is_story = bool(collection.references if collection else name)  # otherwise each article is by itself
        story = {**held, **{article.article.id: article for _, article in pairs}}.values() if is_story else ()
        groups = defaultdict(list)
        for one, article in pairs:
            groups[one.day or article.day, "" if is_story else article.article.id].append((one, article))
        for (day, part), members in groups.items():
            around = {one.article.id: one for one in story if 0 <= (day - one.day).days <= CONTEXT_DAYS}
            around |= {article.article.id: article for _, article in members}
            articles = sorted(around.values(), key=lambda one: (one.day, one.article.id))
            reader = SentenceReader(day, articles, (collection or own[0]).keywords, settings, model)
            for one, article in members:
                yield from _texts_of(one, article, (name, part), reader)


def reference_texts(collections: Sequence[Collection], encoder: Encoder) -> Iterator[LabelledText]:
    """Yield the sentences of the reference timelines, each of which is main news."""
    for story in collections:
        for text in (text for reference in story.references for texts in reference.days.values() for text in texts):
            yield LabelledText((story.name, ""), text, meaning_of(encoder.layers(text)), "M")


def _own_article(labels: LabelledArticle, number: int) -> AnalysedArticle:
    day, title, text = labels.day or UNDATED, next(iter(labels.title), None), "\n\n".join(labels.sentences) or None
    return analyse_article(Article(id=str(number), published=day, title=title, text=text, source=labels.source), day)


def _texts_of(
    labels: LabelledArticle, article: AnalysedArticle, unit: Unit, reader: SentenceReader
) -> Iterator[LabelledText]:
    wanted = labels.title, labels.sentences
    titles, texts = ({key if labels.article else text_hash(key): one[key] for key in one} for one in wanted)
    if (title := title_of(article.article)) and (label := titles.get(text_hash(title))):
        yield LabelledText(unit, title, read_title(title, reader.encoder), label)
    sentences = [one for one in article.sentences if not one.is_title and text_hash(one.text) in texts]
    for sentence, reading in zip(sentences, reader.read(sentences), strict=True):
        label = texts[text_hash(sentence.text)]
        if not labels.story:  # a loose sentence says nothing of where such sentences stand
            reading = reading._replace(measures=np.full_like(reading.measures, np.nan))
        yield LabelledText(unit, sentence, reader.with_traits(sentence, reading), label)
        if label.isupper() and labels.article and (joined := _run_in(sentence, article)):
            yield LabelledText(unit, joined, reader.with_traits(joined, reading), "j")


def _run_in(sentence: Sentence, article: AnalysedArticle) -> Sentence | None:
    """Return a clean sentence with its title or a short line run into it, as bad extraction does. That makes junk."""
    line = article.sentences[sentence.index - 1].text.rstrip(".") if sentence.index else title_of(article.article)
    is_fit = line[-1:].isalnum() and _SHORTEST_LINE <= line.count(" ") + 1 <= _LONGEST_LINE and "," not in line
    return replace(sentence, text=f"{line} {sentence.text}") if is_fit else None


def load_labels(paths: Sequence[Path], report: Report) -> list[LabelledArticle]:
    """Read these files of labels, and every `.jsonl` file in these folders."""
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    return list(read_values(files, TypeAdapter(LabelledArticle).validate_python, report))
