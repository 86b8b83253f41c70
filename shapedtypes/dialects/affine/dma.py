"""The ops that start a transfer by a DMA engine, and wait for it. MLIR keeps their maps among their attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ...ir import Value, operands
from ...syntax import Draft, Parser, Printer
from ...syntax.affine import OperandExpressions
from ...types.maps import AffineMap
from ...types.scalars import index
from ...types.shaped import MemRefType
from .arguments import can_spell_results, spell_results
from .scope import ScopedOp


class _Place(NamedTuple):
    memref: Value
    map: AffineMap
    map_operands: Sequence[Value]


class _DmaOp(ScopedOp):
    """`inputs` has each buffer followed by the operands of its map, and then the counts."""

    inputs: Sequence[Value] = operands()
    _map_names: ClassVar[tuple[str, ...]]
    _numbers_of_counts: ClassVar[tuple[int, ...]]

    def _parts(self) -> tuple[list[_Place], Sequence[Value]]:
        places, rest = [], self.inputs
        for name in self._map_names:
            map = self.attributes.get(name)
            if not isinstance(map, AffineMap):
                raise self.error(f"needs the attribute '{name}', an affine map")
            end = 1 + map.num_dims + map.num_symbols
            if len(rest) < end or not isinstance(rest[0].type, MemRefType):
                raise self.error(f"needs a memref and {end - 1} indices for its '{name}'")
            places.append(_Place(rest[0], map, rest[1:end]))
            rest = rest[end:]
        return places, rest

    @property
    def dim_operands(self) -> Sequence[Value]:
        return [value for place in self._parts()[0] for value in place.map_operands]

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        buffers, inputs = [], []
        for name in cls._map_names:
            buffers.append(p.operand())
            space = OperandExpressions(p)
            draft.attributes[name], values = space.finish(p.listed("[]", space.sum))
            p.expect_types(values, [index] * len(values))
            inputs += [buffers[-1], *values]
            p.expect(",")
        counts = p.separated(p.operand)
        p.expect_types(counts, [index] * len(counts))
        p.expect(":")
        p.expect_types(buffers, p.types())
        draft.set(inputs=inputs + counts)

    def print(self, p: Printer) -> str:
        places, counts = self._parts()
        shown = [f"{p.operand(buffer)}[{', '.join(spell_results(p, map, values))}]" for buffer, map, values in places]
        return f" {', '.join(shown)}, {p.operands(counts)} : {p.types_of([place.memref for place in places])}"

    def _fits_custom_form(self) -> bool:
        places, counts = self._parts()
        is_plain = len(self.attributes) == len(places) and all(count.type is index for count in counts)
        return is_plain and all(can_spell_results(place.map, place.map_operands) for place in places)

    def verify(self) -> None:
        counts = self._parts()[1]
        if len(counts) not in self._numbers_of_counts:
            wanted = " or ".join(map(str, self._numbers_of_counts))
            raise self.error(f"takes {wanted} operands after its buffers, not {len(counts)}")
        super().verify()


class DmaStartOp(_DmaOp, name="affine.dma_start"):
    """Its counts are the number of elements, and then maybe a stride and the number of elements in each."""

    _map_names = "src_map", "dst_map", "tag_map"
    _numbers_of_counts = 1, 3


class DmaWaitOp(_DmaOp, name="affine.dma_wait"):
    """Its count is the number of elements."""

    _map_names = ("tag_map",)
    _numbers_of_counts = (1,)
