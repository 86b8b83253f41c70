"""`linalg.transpose` and `linalg.broadcast`, which move elements and compute nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from ...ir import Folded, Value, attribute, operand
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import I64_ARRAY
from ...types.dims import spell_shape
from ...types.maps import AffineMap
from .._storage import loop_needs_copy
from .bodies import Recipe, forward
from .elementwise import CopyOp
from .generic import parse_dims
from .loops import shape_of
from .named import NamedOp
from .structured import TENSOR_OR_BUFFER, AnyRankOp, Indexings, Maps, print_groups


@lru_cache(maxsize=256)
def _maps(rank: int, read: tuple[int, ...]) -> tuple[AffineMap, AffineMap]:
    return AffineMap.projection(rank, read), AffineMap.identity(rank)


class _ShuffleOp(NamedOp, AnyRankOp):
    input: Value = operand(TENSOR_OR_BUFFER)
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe, _shows_segments = Recipe(forward), False
    _key: ClassVar[str]

    def _places(self) -> tuple[int, ...]:
        """For each dim of the input, the dim of the init that it becomes."""
        raise NotImplementedError

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _maps(len(shape_of(self.init.type)), self._places())

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        cls._parse_operands(p, draft)
        parse_dims(p, draft, cls._key)

    def print(self, p: Printer) -> str:
        return (
            f"{print_groups(self, p)} {self._key} = {list(getattr(self, self._key))} {p.attr_dict(self, [self._key])}"
        )

    def verify(self) -> None:
        given, whole = shape_of(self.input.type), shape_of(self.init.type)
        wanted = tuple([whole[dim] for dim in self._places()])
        if wanted != given:
            raise self.error(
                f"with {self._key} {list(getattr(self, self._key))} and an init of shape {spell_shape(whole)} "
                f"needs an input of shape {spell_shape(wanted)}, not {spell_shape(given)}"
            )
        super().verify()

    def fold(self) -> Folded | None:
        keeps_all = self.indexing_maps[0].is_identity and not self.stated_body and not self.calls_library
        if not keeps_all or not self.results or self.input.type is not self.init.type:
            return None
        return CopyOp(self.input, self.init) if loop_needs_copy(self.input, self.init) else self.input


class TransposeOp(_ShuffleOp, name="linalg.transpose"):
    """Dim n of the init is dim `permutation[n]` of the input."""

    permutation: Sequence[int] = attribute(I64_ARRAY)
    _key = "permutation"

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        """MLIR's verifier crashes on a transpose of rank 0."""
        if len(maps) == 2 and maps[0].results and all(indexing.is_permutation for indexing in maps):
            read, written = (indexing.positions for indexing in maps)
            yield {"permutation": [read.index(loop) for loop in written]}, maps

    def _places(self) -> tuple[int, ...]:
        order = self.permutation
        return tuple(map(order.index, range(len(order))))

    def verify(self) -> None:
        if sorted(self.permutation) != list(range(rank := len(shape_of(self.init.type)))):
            raise self.error(f"needs a permutation that names each of {rank} dims once, not {list(self.permutation)}")
        super().verify()

    def result_names(self) -> Sequence[str | None]:
        return ("transposed",)


class BroadcastOp(_ShuffleOp, name="linalg.broadcast"):
    """Repeats the input along `dimensions`, which are the dims that only the init has."""

    dimensions: Sequence[int] = attribute(I64_ARRAY)
    _key = "dimensions"

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        read, written = maps[0].positions, maps[-1].positions
        kept = tuple([dim for dim, loop in enumerate(written) if loop in read])
        yield {"dimensions": [dim for dim in range(len(written)) if dim not in kept]}, _maps(len(written), kept)

    def _places(self) -> tuple[int, ...]:
        added = self.dimensions
        return tuple([dim for dim in range(len(shape_of(self.init.type))) if dim not in added])

    def verify(self) -> None:
        if len(self._places()) + len(self.dimensions) != (rank := len(shape_of(self.init.type))):
            raise self.error(f"needs distinct dimensions of an init of rank {rank}, not {list(self.dimensions)}")
        super().verify()

    def result_names(self) -> Sequence[str | None]:
        return ("broadcasted",)
