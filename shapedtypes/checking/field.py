"""Numbers modulo a random prime, and random functions on them."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from ..interpreter.data import Array

_LEAST = 2**20
PRIMES = 73_586
"""How many there are to draw from, between 2**20 and 2**21."""
_CHUNK = 2**15  # elements whose intermediate results stay in the cache
_EXACT_TERMS = 2**53 // (2 * _LEAST) ** 2 - 1  # a double holds a sum of this many products, and a remainder


class Field:
    """The prime and the hashes of one round. Its numbers are arrays of `int32`."""

    def __init__(self, seed: str) -> None:
        self._seed, random = seed, Random(seed)
        self.prime = _LEAST
        while any(self.prime % divisor == 0 for divisor in range(2, math.isqrt(self.prime) + 1)):
            self.prime = random.randrange(_LEAST + 1, 2 * _LEAST, 2)
        self._table = np.random.default_rng(random.getrandbits(128)).permutation(self.prime).astype(np.int32)
        self._keys: dict[str, list[int]] = {}

    @cached_property
    def _inverse_table(self) -> Array:
        inverse = np.empty_like(self._table)
        inverse[self._table] = np.arange(self.prime, dtype=np.int32)
        return inverse

    def _coefficients(self, key: str) -> list[int]:
        if key not in self._keys:
            random = Random(f"{self._seed} {key}")
            self._keys[key] = [random.randrange(1, self.prime) for _ in range(4)]
        return self._keys[key]

    def random(self, key: str, shape: tuple[int, ...]) -> Array:
        numbers = np.random.default_rng(Random(f"{self._seed} {key}").getrandbits(128))
        return np.asarray(numbers.integers(0, self.prime, shape, np.int32))

    def reduced(self, numbers: Array) -> Array:
        """NumPy divides by one number far more quickly than it takes a remainder."""
        return np.asarray(numbers - numbers // self.prime * self.prime)

    def hash(self, key: str, *operands: Array) -> Array:
        """A random function of up to three numbers, another for each key. That of one number is a permutation."""
        if max([operand.size for operand in operands]) <= _CHUNK:
            return self._hash(key, *operands)
        types = [np.int32] * (len(operands) + 1)
        with np.nditer(
            [*operands, None], ["external_loop", "buffered"], op_dtypes=types, casting="unsafe", buffersize=_CHUNK
        ) as parts:
            for *chunks, result in parts:
                result[...] = self._hash(key, *chunks)
            return parts.operands[-1]

    def _hash(self, key: str, *operands: Array) -> Array:
        offset, *factors = self._coefficients(key)
        total = np.multiply(operands[0], factors[0], dtype=np.int64) + offset
        for operand, factor in zip(operands[1:], factors[1:], strict=False):
            total = total + np.multiply(operand, factor, dtype=np.int64)
        return np.asarray(self._table.take(self.reduced(total)))

    def add(self, a: Array, b: Array) -> Array:
        return self.reduced(a + b)

    def multiply(self, key: str, a: Array, b: Array) -> Array:
        """It commutes, but neither distributes over a sum nor regroups."""
        return self.reduced(np.multiply(self.hash(key, a), self.hash(key, b), dtype=np.int64)).astype(np.int32)

    def matmul(self, key: str, a: Array, b: Array) -> Array:
        """The sums of what `multiply` gives, as a product of matrices of doubles."""
        left, right = self.hash(key, a).astype(np.float64), self.hash(key, b).astype(np.float64)
        total = np.zeros((), np.int64)
        for start in range(0, a.shape[-1], _EXACT_TERMS):
            part = slice(start, start + _EXACT_TERMS)
            total = self.reduced(total + (left[..., part] @ right[..., part, :]).astype(np.int64))
        return total.astype(np.int32)

    def combine(self, key: str, a: Array, b: Array, neutral: Array) -> Array:
        """A sum in disguise: it commutes and regroups, and obeys no law together with the ops of other keys."""
        return self._unhash(key, self.hash(key, a) + self.hash(key, b) - self.hash(key, neutral))

    def combine_all(self, key: str, terms: Array, neutral: Array) -> Array:
        """What `combine` makes of all the terms along axis 0."""
        surplus = np.multiply(self.hash(key, neutral), len(terms) - 1, dtype=np.int64)
        return self._unhash(key, self.hash(key, terms).sum(0, np.int64) - surplus)

    def _unhash(self, key: str, numbers: Array) -> Array:
        offset, factor, *_ = self._coefficients(key)
        found = self._inverse_table.take(self.reduced(numbers)) - offset
        return self.reduced(np.multiply(found, pow(factor, -1, self.prime), dtype=np.int64)).astype(np.int32)


@lru_cache(maxsize=4)
def field_of(seed: int, round: int) -> Field:
    """Making one takes longer than proving a small function does."""
    return Field(f"{seed} {round}")
