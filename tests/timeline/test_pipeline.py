"""Fetching the spaCy pipeline, and parsing with it."""

from pathlib import Path

import pytest
import spacy

from socialtl.api import ensure_pipeline
from socialtl.errors import SocialtlError, UsageError
from socialtl.lang.en.syntax import parsing
from socialtl.lang.en.syntax.parsing import PARSED_CHARACTERS
from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.text import downloads


def parse(text, settings):
    return load_model().parser(settings).parse(text)


def test_a_named_pipeline_is_used_with_no_download(tmp_path, monkeypatch):
    named = Settings(spacy_model=ensure_pipeline(Settings()))
    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    assert [token.lemma for token in parse("Gates rose.", named)][1:] == ["rise", "."]
    assert not list(tmp_path.iterdir())


def test_an_unfit_pipeline_is_refused_with_the_cause(tmp_path):
    with pytest.raises(UsageError, match="cannot load"):
        parse("Gates rose.", Settings(spacy_model=str(tmp_path / "absent")))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(UsageError, match="has no parser"):
        parse("Gates rose.", Settings(spacy_model=str(tmp_path)))


def test_a_broken_download_leaves_nothing_and_names_the_remedy(tmp_path, monkeypatch):
    async def break_off(pin, scratch):
        (scratch / "half").write_text("")
        raise OSError("connection reset")

    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(parsing, "_download", break_off)
    with pytest.raises(SocialtlError, match=r"--spacy-model.*connection reset"):
        load_model().parser(Settings()).fetch()
    assert not list(tmp_path.iterdir())


def test_losing_the_race_to_another_process_keeps_its_copy(tmp_path, monkeypatch):
    folder = "en_core_web_md-3.8.0"

    async def come_second(pin, scratch):
        (scratch / "package" / "site-packages" / pin.name / folder / "ours").mkdir(parents=True)
        (tmp_path / folder / "theirs").mkdir(parents=True)

    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(parsing, "_download", come_second)
    assert [path.name for path in Path(load_model().parser(Settings()).fetch()).iterdir()] == ["theirs"]


def test_parsing_is_bounded_and_keeps_no_words():
    vocabulary = load_model().parser(Settings()).load().vocab
    tokens = parse("Zorblaxian tanks advanced. " * 20_000, Settings())
    assert tokens[-1].start < PARSED_CHARACTERS
    assert "Zorblaxian" not in vocabulary.strings


def test_the_spelling_of_the_word_vectors_is_not_loaded():
    vocabulary = load_model().parser(Settings()).load().vocab
    assert vocabulary.has_vector("aardvark")
    assert len(vocabulary.strings) < 50_000 < len(vocabulary.vectors.key2row)
