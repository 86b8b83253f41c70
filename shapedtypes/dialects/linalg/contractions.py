"""The named contractions: matrix products, and their relatives of other ranks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import ClassVar

from ...ir import Operation, Value, attribute, operand
from ...ir.schema import SchemaError
from ...syntax import Draft, Parser, Printer
from ...types.interning import Attribute, Type
from ...types.maps import AffineMap
from .bodies import MULTIPLY_ADD, QUANTIZED, Recipe
from .named import CAST, NamedOp, parse_maps, print_maps
from .structured import MAPS, TENSOR_OR_BUFFER, Indexings, Maps, iterator_types

_PRODUCTS = {  # for each way to multiply, the way to add
    "arith.mulf": "arith.addf",
    "arith.muli": "arith.addi",
    "arith.andi": "arith.ori",
    "complex.mul": "complex.add",
}


@cache
def _maps(equation: str) -> tuple[AffineMap, ...]:
    """`"mnk: mk, kn, mn"` gives the order of the loops, and then the loops that index each operand."""
    loops, _, operands = equation.partition(":")
    return tuple([AffineMap.projection(len(loops), map(loops.index, dims.strip())) for dims in operands.split(",")])


def _transposed(indexing: AffineMap) -> AffineMap:
    *batch, rows, columns = indexing.results
    return AffineMap(indexing.num_dims, 0, [*batch, columns, rows])


class _ProductOp(NamedOp):
    lhs: Value = operand()
    rhs: Value = operand()
    _equation: ClassVar[str]

    @classmethod
    def _describe(cls) -> str:
        lhs, rhs, *zero_points, init = [", ".join(dims.strip()) for dims in cls._equation.partition(":")[2].split(",")]
        lhs, rhs = f"lhs[{lhs}]", f"rhs[{rhs}]"
        if zero_points:
            lhs, rhs = f"({lhs} - lhs_zero_point)", f"({rhs} - rhs_zero_point)"
        proviso = ", unless `indexing_maps` says otherwise" if "indexing_maps" in cls.declared_fields else ""
        return f"`init[{init}] += {lhs} * {rhs}`{proviso}."

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _maps(self._equation)

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        yield {}, _maps(cls._equation)


class ContractionOp(_ProductOp):
    """A named op that adds products of `lhs` and `rhs` to `init`, after casting both to its element type."""

    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = MULTIPLY_ADD

    def _verify_body(self, elements: tuple[Type, ...]) -> None:
        super()._verify_body(elements)
        if self.stated_body:
            *factors, total = self.body.block.arguments
            adding = _past_casts(self.body.block.terminator.operands[0]).producer
            terms = _terms(adding)
            product = next((term.producer for term in terms if term is not total), None)
            is_sum = adding and product and _PRODUCTS.get(product.name) == adding.name and total in terms
            if not is_sum or set(_terms(product)) != set(factors):
                raise self.error("needs a body that multiplies its two inputs and adds that to its init")


def _past_casts(value: Value) -> Value:
    while value.producer is not None and len(value.producer.operands) == 1:
        value = value.producer.operands[0]
    return value


def _terms(op: Operation | None) -> list[Value]:
    return [_past_casts(value) for value in op.operands] if op else []


class DotOp(ContractionOp, name="linalg.dot"):
    _equation = "k: k, k, "


class MatvecOp(ContractionOp, name="linalg.matvec"):
    _equation = "mk: mk, k, m"


class VecmatOp(ContractionOp, name="linalg.vecmat"):
    _equation = "nk: k, kn, n"


class BatchMatvecOp(ContractionOp, name="linalg.batch_matvec"):
    _equation = "bmk: bmk, bk, bm"


class BatchVecmatOp(ContractionOp, name="linalg.batch_vecmat"):
    _equation = "bnk: bk, bkn, bn"


class Mmt4DOp(ContractionOp, name="linalg.mmt4d"):
    _equation = "MNKmnk: MKmk, NKnk, MNmn"


class BatchMmt4DOp(ContractionOp, name="linalg.batch_mmt4d"):
    _equation = "bMNKmnk: bMKmk, bNKnk, bMNmn"


class _QuantizedOp(_ProductOp):
    lhs_zero_point: Value = operand()
    rhs_zero_point: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = QUANTIZED


class QuantizedMatmulOp(_QuantizedOp, name="linalg.quantized_matmul"):
    _equation = "mnk: mk, kn, , , mn"


class QuantizedBatchMatmulOp(_QuantizedOp, name="linalg.quantized_batch_matmul"):
    _equation = "bmnk: bmk, bkn, , , bmn"


class _MappedOp(ContractionOp):
    """A contraction that states its maps, and whether it extends its inputs as signed or unsigned."""

    cast: str = attribute(CAST, default="cast_signed", kw_only=True)
    _shown_first = ("indexing_maps",)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        is_stated = p.token == "indexing_maps"
        parse_maps(p, draft)
        super().parse(p, draft)
        if "indexing_maps" in draft.attributes and not is_stated:
            raise SchemaError("takes `indexing_maps = [...]` right after its name, and not among its attributes")

    def print(self, p: Printer) -> str:
        is_default = self._properties["indexing_maps"] is self._schema.defaults.get("indexing_maps")
        return ("" if is_default else print_maps(self, p)) + super().print(p)

    def verify(self) -> None:
        maps = self.indexing_maps
        if len(maps) != 3:
            raise self.error(f"has {len(maps)} indexing maps for 3 operands")
        if self._properties["indexing_maps"] is not self._schema.defaults.get("indexing_maps"):
            for name, indexing in zip(("lhs", "rhs", "init"), maps, strict=True):
                if not indexing.is_projected_permutation:
                    raise self.error(f"must index '{name}' with plain loops, each at most once, not with {indexing}")
            self._verify_maps(*[indexing.positions for indexing in maps])
        super().verify()

    def _verify_maps(self, *positions: tuple[int | None, ...]) -> None:
        raise NotImplementedError


class ContractOp(_MappedOp, name="linalg.contract"):
    """Any contraction of two inputs, as an einsum: the loops that do not index `init` are summed over."""

    indexing_maps: Sequence[AffineMap] = attribute(MAPS)

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        if len(maps) == 3 and all(indexing.is_projected_permutation for indexing in maps):
            lhs, rhs, init = [set(indexing.positions) for indexing in maps]
            if lhs ^ rhs <= init and not lhs & rhs <= init:
                yield {"indexing_maps": maps}, maps

    def _verify_maps(self, *positions: tuple[int | None, ...]) -> None:
        lhs, rhs, init = map(set, positions)
        if alone := (lhs ^ rhs) - init:
            raise self.error(f"sums over loop d{alone.pop()}, so that must index both inputs")
        if not (lhs & rhs) - init:
            raise self.error("has no loop to sum over: one must index both inputs and not 'init'")


class _MatmulLike(_MappedOp):
    """A matrix product whose maps may transpose or broadcast an operand."""

    _choices: ClassVar[tuple[str, str, str]]
    """The ways in which each operand may be indexed; any, where none is listed."""

    @property
    def iterator_types(self) -> Sequence[str]:
        return iterator_types(_maps(self._equation)[-1])

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        """Either input may be transposed. One that is broadcast is better stated as a contraction of its own."""
        *inputs, init = _maps(cls._equation)
        for lhs, rhs in product(*[(indexing, _transposed(indexing)) for indexing in inputs]):
            yield {"indexing_maps": (lhs, rhs, init)}, (lhs, rhs, init)

    def _verify_maps(self, *positions: tuple[int | None, ...]) -> None:
        letters = dict[int | None, str](enumerate(self._equation.partition(":")[0]))
        for name, loops, choices in zip(("lhs", "rhs", "init"), positions, self._choices, strict=True):
            if choices and (found := "".join([letters.get(loop, "?") for loop in loops])) not in choices.split():
                space = ", ".join(letters.values())
                raise self.error(f"has loops ({space}), and cannot index '{name}' as '{found}', only as: {choices}")


class MatmulOp(_MatmulLike, name="linalg.matmul"):
    _equation = "mnk: mk, kn, mn"
    _choices = "mk km k", "kn nk k", ""
    indexing_maps: Sequence[AffineMap] = attribute(MAPS, default=_maps(_equation), always=True, kw_only=True)


class BatchMatmulOp(_MatmulLike, name="linalg.batch_matmul"):
    _equation = "bmnk: bmk, bkn, bmn"
    _choices = "bmk bkm bk mk k", "bkn bnk bk kn k", "bmn"
    indexing_maps: Sequence[AffineMap] = attribute(MAPS, default=_maps(_equation), always=True, kw_only=True)


class BatchReduceMatmulOp(_MatmulLike, name="linalg.batch_reduce_matmul"):
    _equation = "bmnk: bmk, bkn, mn"
    _choices = "bmk bkm bk mk k", "bkn bnk bk kn k", "mn"
    indexing_maps: Sequence[AffineMap] = attribute(MAPS, default=_maps(_equation), always=True, kw_only=True)

    @classmethod
    def _recipe_for(cls, properties: Mapping[str, Attribute]) -> Recipe:
        """MLIR extends the inputs of this op as signed, whatever its `cast` says."""
        return cls._recipe
