"""The model file holds all that an entry depends on, and an older one still opens."""

from dataclasses import replace
from uuid import uuid4

import numpy as np
import orjson
import pytest

from socialtl.errors import UsageError
from socialtl.lang.en import lists
from socialtl.lang.en.lists import SHIPPED_MODEL, lists_digest
from socialtl.model_file import FEATURES_BY_SCORER, dump_model, load_model, untrained_model
from socialtl.settings import Settings
from socialtl.training.corpus import load_collections
from socialtl.training.trainer import Trainer
from tests.learning.newsroom import write_articles
from tests.upgrade.snapshot import MODEL as FORMAT_1


def loaded(tmp_path, value):
    """Each file has a new name, since a model is read once."""
    (path := tmp_path / f"model-{uuid4().hex}.json").write_bytes(orjson.dumps(value))
    return load_model(path)


def edited(path, new):
    """The shipped file with one value replaced, or removed if `new` is None."""
    value = place = orjson.loads(SHIPPED_MODEL.read_bytes())
    *steps, last = path.split(".")
    for step in steps:
        place = place[step]
    if new is None:
        del place[last]
    else:
        place[last] = new
    return value


def test_the_shipped_file_is_written_back_as_it_is():
    assert dump_model(load_model()) == SHIPPED_MODEL.read_bytes()


@pytest.mark.parametrize(
    ("path", "new"),
    [
        ("pipeline.sha256", "0" * 64),
        ("objective.coverage", 2.0),
        ("similarity.near", 0.5),
        ("scorers.day.bias", 9.0),
        ("tracker.bias", 9.0),
        ("encoder.revision", "0" * 40),
        ("prominence.outlets", 3.0),
        ("heads.news.measures.bias", 9.0),
        ("heads.junk.traits", {"1.5": "word the"}),
        ("word_lists.hedges", "perhaps"),
        ("meanings.abandon", "8" * 32),
        ("idf.unseen", 20.0),
        ("tracker_idf", {"unseen": 3.0, "terms": {"2.0": "flood"}}),
    ],
)
def test_every_part_is_in_the_fingerprint(tmp_path, path, new):
    assert loaded(tmp_path, edited(path, new)).fingerprint != load_model().fingerprint


def test_the_languages_lists_are_in_the_fingerprint(monkeypatch):
    digest, fingerprint = lists_digest(), load_model().fingerprint
    assert replace(load_model()).fingerprint == fingerprint
    monkeypatch.setitem(lists._read("abuse"), "insults", "rotter")
    assert lists_digest() != digest
    assert replace(load_model()).fingerprint != fingerprint


@pytest.mark.parametrize(
    ("path", "new", "cause"),
    [
        ("scorers.sentence.weights.charm", 1.0, "scorers.sentence: `charm` is unknown"),
        ("scorers.recap_word.means.idf", None, "scorers.recap_word: `idf` is missing"),
        ("scorers.day", None, "scorers: `day` is missing"),
        ("heads.junk", None, "heads: `junk` is missing"),
        ("heads.news.meaning", "0.5 ", "heads.news.meaning"),
        ("heads.main.measures.weights.opening", None, "heads.main: `opening` is missing"),
        ("tracker.hidden.length", None, "tracker: `length` is missing"),
        ("tracker.output", [1.0], "tracker: its rows differ"),
        ("word_lists.jokes", "pun", "word_lists: `jokes` is unknown"),
        ("pipeline.name", "../x", "pipeline.name"),
        ("similarity.near", 7, "similarity.near"),
        ("format", 3, "format"),
    ],
)
def test_a_file_that_does_not_fit_the_code_is_refused(tmp_path, path, new, cause):
    with pytest.raises(UsageError, match=cause):
        loaded(tmp_path, edited(path, new))


def test_format_1_keeps_its_own_weights_and_takes_the_rest_from_the_shipped_model(tmp_path, caplog):
    old, shipped = orjson.loads(FORMAT_1.read_bytes()), load_model()
    model = loaded(tmp_path, old)
    [notice] = caplog.messages
    for name, scorer in old["scorers"].items():
        kept = {key: one for key, one in scorer["weights"].items() if one and f"'{name}.{key}'" not in notice}
        own = model.scorers[name].weights if name in model.scorers else {}
        assert {key: one for key, one in own.items() if one} == kept
    retired = {name.partition(".")[2] for name in notice.split("'")[1::2] if not name.startswith("sentence_parse.")}
    assert retired == {"hard_news", "commentary", "fourth", "like_reports", "score_on_arrival"}
    assert dict(model.idf) == {term: float(value) for value, terms in old["idf"].items() for term in terms.split()}
    assert (model.tracker, model.pipeline, model.heads) == (
        shipped.tracker,
        shipped.pipeline,
        shipped.heads,
    )
    assert loaded(tmp_path, orjson.loads(dump_model(model))).fingerprint == model.fingerprint


def test_format_1_loses_retired_features_with_a_notice_and_gains_missing_scorers(tmp_path, caplog):
    old = orjson.loads(FORMAT_1.read_bytes())
    old["scorers"]["sentence"]["weights"]["key_paragraph"] = 0.5
    del old["scorers"]["day"]
    model = loaded(tmp_path, old)
    [notice] = caplog.messages
    assert "sentence.key_paragraph" in notice
    assert list(model.scorers["sentence"].weights) == list(FEATURES_BY_SCORER["sentence"])
    assert model.scorers["day"] == load_model().scorers["day"]


def test_a_scorer_takes_no_feature_that_it_does_not_know():
    with pytest.raises(KeyError):
        load_model().scorers["day"].score(["charm"], np.ones((1, 1)))


def test_training_a_new_idf_table_leaves_the_tracker_its_own(tmp_path):
    write_articles(tmp_path / "desk")
    trained = Trainer(load_collections([tmp_path / "desk"], print), untrained_model(), Settings()).fit()
    model = loaded(tmp_path, orjson.loads(dump_model(trained)))
    assert model.idf != load_model().idf
    assert model.tracker == load_model().tracker
