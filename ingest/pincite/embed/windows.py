"""Attention within a sliding window, as OpenVINO nodes, without computing the scores that the window hides."""

from typing import Any

import numpy as np

from pincite.embed.int8 import floats, ints, op

_BLOCK = 64
_MASKED = -1e4


class Windows:
    """Inputs are shaped [1, heads, tokens, size]. A token sees those at most `reach` positions away."""

    def __init__(self, length: Any, reach: int) -> None:
        self._length, self._reach = length, reach
        starts = op.unsqueeze(op.range(ints(0), length, ints(_BLOCK), "i64"), ints([1]))
        in_block, in_sight = np.arange(_BLOCK), np.arange(-reach, _BLOCK + reach)
        last, sighted = op.subtract(length, ints(1)), op.add(starts, ints(in_sight))
        self._queries = op.minimum(op.add(starts, ints(in_block)), last)
        self._keys = op.minimum(op.maximum(sighted, ints(0)), last)
        off_the_ends = op.select(op.equal(sighted, self._keys), floats(0), floats(_MASKED))
        self._mask = self._band(in_block, in_sight) + op.unsqueeze(off_the_ends, ints([1, 2]))

    def attend(self, query: Any, key: Any, value: Any) -> Any:
        """Each block of tokens against the keys around it. Gives [blocks, heads, tokens, size], the last filled up."""
        blocks = _gathered(query, self._queries), _gathered(key, self._keys), _gathered(value, self._keys)
        return op.scaled_dot_product_attention(*blocks, self._mask)

    def attend_at_start(self, query: Any, key: Any, value: Any, count: int) -> Any:
        """For the first `count` tokens alone, given the keys that they can see."""
        ends = op.concat([op.unsqueeze(self._length, ints([0]))] * 2, 0)
        band = self._band(np.arange(count), np.arange(count + self._reach))
        mask = op.slice(band, ints([0, 0]), ends, ints([1, 1]), ints([2, 3]))
        return op.scaled_dot_product_attention(query, key, value, mask)

    def _band(self, queries: np.ndarray, keys: np.ndarray) -> Any:
        return floats(np.where(np.abs(queries[:, None] - keys) <= self._reach, 0, _MASKED)[None, None])


def _gathered(heads: Any, positions: Any) -> Any:
    return op.transpose(op.gather(op.squeeze(heads, ints([0])), positions, ints(1)), ints([1, 0, 2, 3]))
