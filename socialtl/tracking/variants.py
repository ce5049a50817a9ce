"""Parts of Fukumoto and Suzuki that timelines do not use: the paper's own rule for tracking, and key paragraphs."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from socialtl.analysis import AnalysedArticle
from socialtl.records import Subject
from socialtl.text.vectors import Floats, Idf, unit_rows
from socialtl.tracking.classifier import Classifier, ClassifierInput, Prediction
from socialtl.tracking.vectors import COPY_LIKENESS, VectorSpace, rarity

MOST_SENTENCES = 200


class PaperClassifier(Classifier):
    """Decides by the SVM and the nearest example alone, for the setting `window`."""

    window_by_margin = False

    def _by_features(self, case: ClassifierInput, features: dict[str, float]) -> Prediction:
        margin = f"the SVM's margin is {features['svm_margin']:.2f}"
        if features["svm_margin"] <= 0:
            return Prediction(False, margin, "other")
        if not features["nearest_is_positive"]:
            return Prediction(False, "the nearest example is of another story", "other")
        return Prediction(True, f"{margin}, and the nearest example is of the story", "member")


class ParagraphClassifiers:
    """Finds key paragraphs: those that the subject, subject-class and event classifiers all give to their own article.

    Each classifier is a set of pairwise SVMs with one vector a class. Such an SVM is the plane halfway between two unit
    vectors, so it needs no training: the nearer vector wins. The first rows of the space are members, with these
    subjects. The rest are articles of other stories.
    """

    def __init__(self, space: VectorSpace, gram: Floats, subjects: Sequence[Subject | None], idf: Idf) -> None:
        self._space, self._gram, self._idf = space, gram, idf
        numbers = {subject: number for number, subject in enumerate(dict.fromkeys(subjects))}
        self._classes = np.array([numbers[subject] for subject in subjects])
        members, others = space.topic[: len(subjects)], space.topic[len(subjects) :]
        sums = [members[self._classes == number].sum(axis=0) for number in numbers.values()]
        self._vectors = np.vstack([members, unit_rows(np.array([*sums, members.sum(axis=0), others.sum(axis=0)]))])

    def key_paragraphs(self, article: AnalysedArticle, row: int) -> tuple[int, ...]:
        paragraphs = _terms_by_paragraph(article)
        if len(paragraphs) < 2:
            return tuple(paragraphs)
        terms = list(chain.from_iterable(paragraphs.values()))
        starts = np.cumsum([0, *map(len, paragraphs.values())])[:-1]
        products = self._vectors[:, self._space.columns(terms)] * rarity(terms, self._idf)
        counts = Counter(terms)
        products[row] *= [counts[term] > 1 for term in terms]  # a paragraph is held out of its own article
        likeness = np.add.reduceat(products, starts, axis=1)
        members, own_class = len(self._classes), self._classes[row]
        rivals = (self._classes == own_class) & (self._gram[row, :members] < COPY_LIKENESS)
        by_subject = likeness[row] > likeness[:members][rivals].max(axis=0, initial=0)
        by_class = likeness[members:-2].argmax(axis=0) == own_class
        by_event = likeness[-2] > likeness[-1]
        return tuple(number for number, key in zip(paragraphs, by_subject & by_class & by_event, strict=True) if key)


def _terms_by_paragraph(article: AnalysedArticle) -> dict[int, dict[str, None]]:
    paragraphs: dict[int, dict[str, None]] = {}
    for sentence in article.sentences[:MOST_SENTENCES] if article.article.text else ():
        if sentence.terms:
            paragraphs.setdefault(sentence.paragraph, {}).update(dict.fromkeys(sentence.terms))
    return paragraphs
