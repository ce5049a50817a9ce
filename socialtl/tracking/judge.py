"""The judge turns an article's evidence into the odds that it belongs. One judge serves every event."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from socialtl.text.matrix import Floats
from socialtl.tracking.evidence import FEATURES

SHIPPED = Path(__file__).with_name("judge.json")


@dataclass(frozen=True)
class Judge:
    """A network with one small hidden layer."""

    hidden: Floats  # a row for each feature, and a last one of biases
    output: Floats  # a weight for each hidden unit, and then a bias

    def log_odds(self, features: list[float]) -> float:
        return float(np.tanh(np.array([*features, 1.0]) @ self.hidden) @ self.output[:-1] + self.output[-1])

    def to_json(self) -> bytes:
        rows = zip([*FEATURES, "bias", "output"], [*self.hidden, self.output], strict=True)
        lines = (b'  "%b": %b' % (name.encode(), orjson.dumps(row.round(4).tolist())) for name, row in rows)
        return b"{\n" + b",\n".join(lines) + b"\n}\n"


@cache
def shipped_judge() -> Judge:
    stored = orjson.loads(SHIPPED.read_bytes())
    return Judge(np.array([stored[name] for name in [*FEATURES, "bias"]]), np.array(stored["output"]))
