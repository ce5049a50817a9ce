"""Write a model whose word meanings are rebuilt from spaCy's word vectors and some comments. No label is read.

python scripts/build_meanings.py FOLDER... > model.json

The axes change with the comments, so train the model again afterwards.
"""

import argparse
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from socialtl.lang.en.terms import terms_of
from socialtl.model_file import dump_model, load_model
from socialtl.scoring.comments.day_features import MEANING_AXES
from socialtl.settings import Settings
from socialtl.text.vectors import count_matrix
from socialtl.training.corpus import load_collections

MOST_TERMS = 8_000
STEPS_IN_A_DEVIATION = 2.5  # so that a hexadecimal digit spans three deviations either way


def term_vectors(texts):
    """For the commonest terms, the mean vector of the words that they stem from."""
    vocabulary = load_model().parser(Settings()).load().vocab
    words = Counter(word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    uses, sums = Counter(), {}
    for word, count in sorted(words.items()):
        for term in terms_of(word) if vocabulary.has_vector(word) else ():
            uses[term] += count
            sums[term] = sums.get(term, 0) + count * vocabulary.get_vector(word)
    terms = sorted(term for term, _ in uses.most_common(MOST_TERMS))
    return terms, normalize([sums[term] for term in terms])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    collections = load_collections(parser.parse_args().folders, lambda fault: print(fault, file=sys.stderr))
    texts = [comment.text for collection in collections for comment in collection.comments]
    terms, vectors = term_vectors(texts)
    counts = count_matrix([terms_of(text) for text in texts], {term: column for column, term in enumerate(terms)})
    # The axes are those along which whole comments differ most. A long comment has a steadier mean, and counts more.
    vectors -= np.average(vectors, axis=0, weights=counts.sum(axis=0))
    axes = PCA(MEANING_AXES, svd_solver="covariance_eigh").fit(counts @ vectors / (counts.sum(axis=1)[:, None] + 10))
    places = vectors @ axes.components_.T
    digits = np.clip(np.round(8 + STEPS_IN_A_DEVIATION * places / places.std(axis=0)), 0, 15).astype(int)
    meanings = {term: "".join(f"{digit:x}" for digit in row) for term, row in zip(terms, digits, strict=True)}
    model = load_model()
    sys.stdout.buffer.write(dump_model(replace(model, lists=replace(model.lists, meanings=meanings))))


if __name__ == "__main__":
    main()
