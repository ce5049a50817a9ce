"""Fetching the spaCy pipeline, and parsing with it."""

from pathlib import Path

import pytest
import spacy

from socialtl.errors import SocialtlError, UsageError
from socialtl.settings import Settings
from socialtl.text import parsing
from socialtl.text.parsing import PARSED_CHARACTERS, parse


def test_a_named_pipeline_is_used_with_no_download(tmp_path, monkeypatch):
    named = Settings(spacy_model=parsing.ensure_pipeline(Settings()))
    monkeypatch.setattr(parsing, "user_cache_path", lambda name: tmp_path)
    assert [token.lemma for token in parse("Gates rose.", named)][1:] == ["rise", "."]
    assert not list(tmp_path.iterdir())


def test_an_unfit_pipeline_is_refused_with_the_cause(tmp_path):
    with pytest.raises(UsageError, match="cannot load"):
        parse("Gates rose.", Settings(spacy_model=str(tmp_path / "absent")))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(UsageError, match="has no parser"):
        parse("Gates rose.", Settings(spacy_model=str(tmp_path)))


def test_a_broken_download_leaves_nothing_and_names_the_remedy(tmp_path, monkeypatch):
    async def break_off(scratch):
        (scratch / "half").write_text("")
        raise OSError("connection reset")

    monkeypatch.setattr(parsing, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(parsing, "_download", break_off)
    with pytest.raises(SocialtlError, match=r"--spacy-model.*connection reset"):
        parsing.ensure_pipeline(Settings())
    assert not list(tmp_path.iterdir())


def test_losing_the_race_to_another_process_keeps_its_copy(tmp_path, monkeypatch):
    folder = f"{parsing.NAME}-{parsing.VERSION}"

    async def come_second(scratch):
        (scratch / "package" / "site-packages" / parsing.NAME / folder / "ours").mkdir(parents=True)
        (tmp_path / folder / "theirs").mkdir(parents=True)

    monkeypatch.setattr(parsing, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(parsing, "_download", come_second)
    assert [path.name for path in Path(parsing.ensure_pipeline(Settings())).iterdir()] == ["theirs"]


def test_parsing_is_bounded_and_keeps_no_words():
    vocabulary = parsing.load_pipeline(parsing.ensure_pipeline(Settings())).vocab
    tokens = parse("Zorblaxian tanks advanced. " * 20_000, Settings())
    assert tokens[-1].start < PARSED_CHARACTERS
    assert "Zorblaxian" not in vocabulary.strings
