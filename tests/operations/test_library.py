"""The public API, and the examples in docs/reference/library.md."""

import ast
import subprocess
import sys
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import orjson
import pytest

import socialtl
from socialtl.formats.write.registry import EXPORTS
from stream.kafka.config import KafkaConfig
from tests.operations.manual import blocks, first_column, page
from tests.operations.story import INPUTS, ROOT, STORY
from tests.workers import run

NOW = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def engine():
    engine = socialtl.Engine()
    comments, events = [STORY / "comments.jsonl"], str(STORY / "events.toml")
    engine.add(socialtl.read_files(STORY / "articles.jsonl", comments=comments, events=events))
    engine.advance(NOW)
    return engine


def test_each_name_is_what_type_checkers_see_and_is_documented():
    nodes = ast.walk(ast.parse(Path(socialtl.__file__).read_text()))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("socialtl")]
    typed = {one.name: getattr(import_module(node.module), one.name) for node in imports for one in node.names}
    assert typed == {name: getattr(socialtl, name) for name in dir(socialtl)}
    assert typed.keys() == {name for name in first_column(page("library")) if "." not in name}
    assert not hasattr(socialtl, "Story")


def test_the_command_line_starts_without_the_heavy_libraries():
    script = "import sys, stream.cli.main as cli; cli.make_app(['--help']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).split())
    assert "socialtl" in loaded
    assert not loaded & {"numpy", "scipy", "spacy", "pydantic", "faust", "kafka", "aiohttp"}


def test_the_examples_run(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    whole, streaming = blocks("library", "python")
    assert whole == (ROOT / "examples/build_timeline.py").read_text()
    exec(whole, {})
    printed = capsys.readouterr().out
    assert printed.startswith("2025-03-03 ") and printed.count("A reader:") == 9
    exec(streaming, {})
    assert [capsys.readouterr().out] == blocks("library", "text")


def test_it_gives_the_entries_that_the_command_does(engine):
    printed = run(KafkaConfig(), "build", *INPUTS, "--now", NOW.isoformat()).stdout.splitlines()
    assert list(map(orjson.dumps, engine.entries())) == printed != []


def test_every_format_can_be_exported(engine):
    assert set(get_args(get_type_hints(socialtl.export)["format"])) == EXPORTS.keys()
    assert all("Tessel River spill" in socialtl.export(engine, name) for name in EXPORTS)
    with pytest.raises(socialtl.UsageError, match="unknown format `pdf`"):
        socialtl.export(engine, "pdf")


def test_a_bad_record_raises_or_is_handed_over(tmp_path):
    path = tmp_path / "articles.jsonl"
    path.write_text('{"id": 1, "text": "No date."}\n{"id": 2, "published": "2024-05-06", "text": "Sound."}\n')
    with pytest.raises(socialtl.BadRecordError, match=r"articles\.jsonl:1: published"):
        list(socialtl.read_files(path))
    errors = []
    assert [record.id for record in socialtl.read_files(path, on_error=errors.append)] == ["2"]
    assert len(errors) == 1
