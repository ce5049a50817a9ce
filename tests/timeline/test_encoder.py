"""Fetching the sentence encoder, and encoding with it."""

import random
import shutil
import subprocess
import sys

import huggingface_hub
import pytest

from socialtl.errors import SocialtlError, UsageError
from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.text import downloads
from socialtl.text.caches import clear_caches
from socialtl.text.encoder import TOKENIZER_FILE
from tests.timeline.helpers import CLOSURE, FIRE, OPINIONS


def encoder(folder=None):
    return load_model().encoder(Settings(encoder=folder and str(folder)))


def test_a_paraphrase_is_nearer_than_a_sentence_with_the_same_words():
    resigned, quit_, opened = encoder().encode(
        ["The mayor resigned.", "City leader steps down", "The mayor ate lunch."]
    )
    assert resigned @ resigned == pytest.approx(1)
    assert resigned @ quit_ > resigned @ opened - 0.1 > resigned @ encoder().encode([FIRE])[0]


def test_a_vector_has_the_same_bytes_in_any_order_or_batch():
    texts = [FIRE, CLOSURE, *OPINIONS, "", "洪水 \U0001f30a", "dam " * 50_000]
    alone = {text: encoder().encode([text]).tobytes() for text in texts}
    for seed in range(3):
        clear_caches()
        batch = random.Random(seed).sample(texts, 7)
        assert encoder().encode(batch).tobytes() == b"".join(map(alone.get, batch))


def test_a_local_copy_is_used_with_no_download(tmp_path, monkeypatch):
    expected, copy = encoder().encode([FIRE]), shutil.copytree(encoder().fetch(), tmp_path / "copy")
    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path / "cache")
    assert (encoder(copy).encode([FIRE]) == expected).all()
    assert not (tmp_path / "cache").exists()


def test_a_folder_with_other_files_is_refused_with_the_cause(tmp_path):
    with pytest.raises(UsageError, match=r"cannot read the encoder's .*model_quantized.onnx"):
        encoder(tmp_path).load()
    copy = shutil.copytree(encoder().fetch(), tmp_path / "copy")
    (copy / TOKENIZER_FILE).write_text("{}")
    with pytest.raises(UsageError, match=r"tokenizer.json is not that of .* its hash differs"):
        encoder(copy).load()


def test_a_download_with_the_wrong_hash_leaves_nothing_and_names_the_remedy(tmp_path, monkeypatch):
    def tampered(repository, name, revision, local_dir):
        (local_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (local_dir / name).write_text("something else")

    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", tampered)
    with pytest.raises(SocialtlError, match=r"--encoder.*hash differs"):
        encoder().fetch()
    assert not list(tmp_path.iterdir())


def test_the_runtime_is_told_to_report_nothing_before_it_is_imported():
    script = """
import os, sys, socialtl
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
seen = []
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime" and seen.append(dict(os.environ)))
socialtl.load_model().encoder(socialtl.Settings()).load()
print(seen[0]["ORT_DISABLE_TELEMETRY"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"
