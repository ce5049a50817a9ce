"""Fetches and runs the sentence encoder, on one text at a time so that no vector depends on a batch."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from socialtl.errors import UsageError
from socialtl.text.caches import cached
from socialtl.text.downloads import cached_folder
from socialtl.text.vectors import Floats, unit_rows

DIMENSIONS = 384
WEIGHTS_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
_INNER_LAYER = b"/encoder/layer.3/output/LayerNorm/Add_1_output_0"  # the fourth of six
_MOST_TOKENS, _MOST_CHARACTERS = 96, 1_000
_CACHED_TEXTS = 8_192
_Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class EncoderPin:
    """One commit of a model on Hugging Face, with the hashes of its two files."""

    repository: Annotated[str, Field(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    weights_sha256: _Sha256
    tokenizer_sha256: _Sha256


@dataclass(frozen=True)
class Encoder:
    """Encodes with the pinned model. `local` is a folder with a copy of its files."""

    pin: EncoderPin
    local: str | None = None

    def encode(self, texts: Iterable[str]) -> Floats:
        """Return a row of unit length for the opening of each text."""
        return np.array(list(map(self.vector, texts))).reshape(-1, DIMENSIONS)

    def vector(self, text: str) -> Floats:
        return self.layers(text)[:DIMENSIONS]

    def layers(self, text: str) -> Floats:
        """Return the text's vector and, end to end, that of an inner layer, which keeps more of its style."""
        return _encode(text[:_MOST_CHARACTERS], self).ravel().astype(np.float64)

    def load(self) -> None:
        _load(self)

    def fetch(self) -> Path:
        """Return the model's folder. Unless it is local, it is fetched into the user's cache if it is not there."""
        name = f"{self.pin.repository.partition('/')[2]}-{self.pin.revision[:12]}"
        return Path(self.local) if self.local else cached_folder(name, self._download, "Hugging Face", "--encoder")

    def _download(self, scratch: Path) -> Path:
        from huggingface_hub import hf_hub_download

        for name in (WEIGHTS_FILE, TOKENIZER_FILE):
            hf_hub_download(self.pin.repository, name, revision=self.pin.revision, local_dir=scratch / "model")
        _read(scratch / "model", self.pin)
        return scratch / "model"


def _read(folder: Path, pin: EncoderPin) -> list[bytes]:
    """Return the weights and the tokenizer. The scorers were trained on the pinned files, so no others will do."""
    contents = []
    for name, wanted in ((WEIGHTS_FILE, pin.weights_sha256), (TOKENIZER_FILE, pin.tokenizer_sha256)):
        try:
            contents.append((folder / name).read_bytes())
        except OSError as error:
            raise UsageError(f"cannot read the encoder's {folder / name}: {error.strerror}") from None
        if sha256(contents[-1]).hexdigest() != wanted:
            raise UsageError(f"{folder / name} is not that of {pin.repository} at {pin.revision}: its hash differs")
    return contents


@cache
def _load(encoder: Encoder) -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or onnxruntime reports to its maker
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    weights, vocabulary = _read(encoder.fetch(), encoder.pin)
    tokenizer = Tokenizer.from_str(vocabulary.decode())
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # a pool of threads would not survive a fork
    graph = weights + _as_output(_INNER_LAYER)
    return tokenizer.compile(), onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _as_output(name: bytes) -> bytes:
    """Return an ONNX model that has only this output. Protobuf merges messages that follow each other."""
    for field in (1, 12, 7):  # ValueInfoProto.name, GraphProto.output, ModelProto.graph
        name = bytes([field << 3 | 2, len(name)]) + name
    return name


@cached(_CACHED_TEXTS)
def _encode(text: str, encoder: Encoder) -> NDArray[np.float32]:
    tokenizer, session = _load(encoder)
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return unit_rows(np.concatenate(session.run(None, inputs)).mean(axis=1)).astype(np.float32)
