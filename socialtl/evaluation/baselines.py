"""Earlier ways to make a timeline, and boosted trees as a baseline for the linear scorers."""

from collections.abc import Callable, Container, Iterable, Sequence
from datetime import date

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.ensemble import HistGradientBoostingRegressor

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang import split_sentences
from socialtl.text.vectors import Floats, Idf, tfidf_matrix
from socialtl.training.corpus import Collection, Reference, TextsByDay, Unit
from socialtl.training.examples import TrainingExample

_OPENING = 30  # sentences of each article
_WINDOW = 10  # days on each side, as in Chieu & Lee
_SAME_NEWS = 0.5

Predictor = Callable[[Floats], Floats]


class StorySentences:
    """A story's sentences that may be shown, each on the day of its news."""

    def __init__(self, collection: Collection) -> None:
        self.articles = collection.articles
        self.sentences = [one for article in self.articles for one in article.sentences[:_OPENING] if one.standalone]
        documents = [sentence.terms for sentence in self.sentences]
        self.vectors = tfidf_matrix(documents, Idf.of(documents))
        self.days, self.places = np.unique([one.day.toordinal() for one in self.sentences], return_inverse=True)
        rows = np.arange(len(documents))
        self.by_day = csr_array((np.ones(len(rows)), (self.places, rows)), shape=(len(self.days), len(rows)))
        self.gaps = abs(self.days[:, None] - self.days)

    def likeness(self, reach: Floats) -> Floats:
        """Return each sentence's summed cosine with the others. `reach` weighs each day as seen from each other."""
        sums = csr_array(reach) @ (self.by_day @ self.vectors)
        columns = self.vectors.tocoo()
        products = columns.data * sums.toarray()[self.places[columns.row], columns.col]
        return np.bincount(columns.row, products, len(self.sentences)).astype(float)


def random_scores(story: StorySentences) -> Floats:
    return np.random.default_rng(0).random(len(story.sentences))


def lead_scores(story: StorySentences) -> Floats:
    """Score the busiest days highest, and on them the first sentences."""
    volumes: Floats = story.by_day.sum(axis=1)[story.places]
    scores: Floats = volumes + 1 / (2 + np.array([sentence.index for sentence in story.sentences]))
    return scores


def chieu_lee_scores(story: StorySentences) -> Floats:
    """Score by likeness to sentences of nearby days, times burstiness: a likelihood ratio against all other days."""
    near = (story.gaps <= _WINDOW) / (1.0 + story.gaps)
    inside, sizes = story.likeness(near), (near @ story.by_day.sum(axis=1))[story.places]
    everywhere = story.vectors @ story.vectors.sum(axis=0)
    expected = everywhere * sizes / len(story.sentences)
    burst: Floats = np.maximum(xlogy(inside, inside / expected) - inside + expected, 0) * (inside > expected)
    return np.sqrt(inside * burst)


def yan_scores(story: StorySentences) -> Floats:
    """Score by coverage of the day and of the whole story, and coherence with the days around."""
    counts = story.by_day.sum(axis=1)
    decay = np.exp(-story.gaps / _WINDOW) * (story.gaps > 0)
    reaches = (np.eye(len(counts)), np.ones_like(decay), decay)
    parts = [story.likeness(reach) / ((reach @ counts)[story.places] + _OPENING) for reach in reaches]
    scores: Floats = np.sum([part / max(part.max(), 1e-9) for part in parts], axis=0)
    return scores


SCORERS: dict[str, Callable[[StorySentences], Floats]] = {
    "random": random_scores,
    "lead sentences": lead_scores,
    "Chieu & Lee": chieu_lee_scores,
    "Yan et al.": yan_scores,
}


def timeline_from(story: StorySentences, scores: Floats, reference: Reference) -> TextsByDay:
    """Build a timeline: the best sentences open days until there are enough, and fill them without repeats."""
    first, last = min(reference.days), max(reference.days)
    chosen: dict[date, list[int]] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        day = story.sentences[row].day
        if first <= day <= last and (day in chosen or len(chosen) < len(reference.days)):
            rows = chosen.setdefault(day, [])
            if len(rows) < reference.sentences_a_day and not _repeats(story.vectors, row, rows):
                rows.append(row)
    return {day: [story.sentences[row].text for row in rows] for day, rows in chosen.items()}


def _repeats(vectors: csr_array, row: int, others: list[int]) -> bool:
    return bool(others) and bool((vectors[others] @ vectors[[row]].T).max() > _SAME_NEWS)


def lead_sentences(articles: Sequence[AnalysedArticle]) -> list[str]:
    """Return every article's first sentence that may be shown, then every second one, and so on."""
    showable: list[list[Sentence]] = [[one for one in article.sentences if one.standalone] for article in articles]
    ranked = sorted((rank, number, one.text) for number, own in enumerate(showable) for rank, one in enumerate(own))
    return list(dict.fromkeys(text for *_, text in ranked))


def abstract_sentences(articles: Sequence[AnalysedArticle]) -> list[str]:
    """Return the paper's Abstract baseline. An article with no abstract gives its title, or else its first sentence."""
    texts = (one.article.abstract or one.article.title or "" for one in articles)
    firsts = ([sentence.text for sentence in one.sentences[:1]] for one in articles)
    return [
        sentence
        for text, first in zip(texts, firsts, strict=True)
        for sentence in (split_sentences(" ".join(text.split())) if text.strip() else first)
    ]


def cut(texts: Iterable[str], words: int) -> list[str]:
    return [" ".join(" ".join(texts).split()[:words])]


def boost_sentences(examples: Sequence[TrainingExample], held_out: Container[Unit]) -> Predictor:
    taught = [one for one in examples if one.is_article and one.summaries and one.unit not in held_out]
    return _boost([(one.article_features, one.recalls) for one in taught])


def boost_comments(examples: Sequence[TrainingExample], held_out: Container[Unit]) -> Predictor:
    taught = [(one, one.picks) for one in examples if one.unit not in held_out]
    return _boost([(one.comment_features[1], picks) for one, picks in taught if picks is not None])


def _boost(groups: Sequence[tuple[Floats, Floats]]) -> Predictor:
    """Fit boosted trees. Labels are centred in each group, as only the order within it matters."""
    if not groups:
        return lambda rows: np.zeros(len(rows))
    features = np.vstack([rows for rows, _ in groups])
    labels = np.concatenate([own - own.mean() for _, own in groups])
    known = np.isfinite(features).any(axis=0)
    trees = HistGradientBoostingRegressor(max_iter=100, max_depth=4, early_stopping=False, random_state=0)
    trees.fit(features[:, known], labels)
    return lambda rows: np.asarray(trees.predict(rows[:, known]), float)
