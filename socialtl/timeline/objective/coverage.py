"""Saturated coverage: how much of the day's pool a summary speaks for, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from socialtl.text.vectors import Floats

_FULL = 255  # similarities are kept as 255ths of a cap, so that a prepared day stays small
_BLOCK = 256


@dataclass(frozen=True)
class Coverage:
    filled: NDArray[np.uint8]  # candidates x pool: how far the candidate alone fills the pool sentence's cap
    shares: NDArray[np.float32]  # each cap's share of all the caps

    @classmethod
    def of_words(cls, candidates: csr_array, pool: csr_array, saturation: float) -> "Coverage":
        """Measure the candidates. A pool sentence's cap is `saturation` times its mean similarity to the pool."""
        caps = saturation * (pool @ pool.sum(axis=0)) / max(pool.shape[0], 1)
        scale = np.divide(_FULL, caps, out=np.zeros_like(caps), where=caps > 0)
        filled = np.empty((candidates.shape[0], pool.shape[0]), np.uint8)
        for start in range(0, len(filled), _BLOCK):
            similarities = (pool @ candidates[start : start + _BLOCK].T).toarray().T
            filled[start : start + _BLOCK] = np.minimum(np.rint(similarities * scale), _FULL)
        return cls(filled, (caps / (caps.sum() or 1)).astype(np.float32))

    @classmethod
    def of_meanings(cls, candidates: Floats, pool: Floats, saturation: float) -> "Coverage":
        caps = saturation * np.maximum(np.einsum("ik,jk->ij", pool, pool), 0).sum(axis=0) / max(len(pool), 1)
        filled = np.clip(np.rint(np.einsum("ik,jk->ij", candidates, pool) * _FULL / np.maximum(caps, 1e-9)), 0, _FULL)
        return cls(filled.astype(np.uint8), (caps / (caps.sum() or 1)).astype(np.float32))

    def joined(self, other: "Coverage") -> "Coverage":
        """Return the mean of two coverages of the same candidates."""
        return Coverage(np.hstack([self.filled, other.filled]), np.concatenate([self.shares, other.shares]) / 2)

    def of(self, chosen: Sequence[int]) -> float:
        return float(np.einsum("j,j", self._reached(chosen), self.shares, dtype=np.float64)) / _FULL

    def gains(self, chosen: Sequence[int]) -> Floats:
        added = np.minimum(self.filled, _FULL - self._reached(chosen))
        gains: Floats = np.einsum("ij,j->i", added, self.shares, dtype=np.float64) / _FULL
        return gains

    def _reached(self, chosen: Sequence[int]) -> NDArray[np.uint8]:
        reached: NDArray[np.uint8] = np.minimum(self.filled[list(chosen)].sum(axis=0), _FULL).astype(np.uint8)
        return reached
