"""`--linalg-rank-reduce-contractions`: a named contraction with unit loops becomes a smaller one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from ...dialects import linalg
from ...dialects.linalg.contractions import _maps as _usual_maps
from ...dialects.linalg.loops import element_of
from ...ir import Operation, Value
from ...rewrite import NoMatch, Replacement, Rewriter, apply_patterns, pattern
from ...types.maps import AffineMap
from ...types.scalars import FloatType
from ..canonical.linalg import skip_operand_casts
from .loops import Maps, Plan, carry_out, plan_for, require_plain_maps, unit_loops
from .operands import Dims

_Product = linalg.ContractionOp | linalg.QuantizedBatchMatmulOp
_SMALLER: tuple[Any, ...] = (
    linalg.DotOp,
    linalg.MatvecOp,
    linalg.VecmatOp,
    linalg.MatmulOp,
    linalg.BatchMatvecOp,
    linalg.BatchVecmatOp,
    linalg.BatchMatmulOp,
    linalg.BatchReduceMatmulOp,
    linalg.Mmt4DOp,
    linalg.QuantizedMatmulOp,
)


class _Name(NamedTuple):
    """A named op, the maps that it is to have, and whether it takes the two inputs in the other order."""

    cls: Any
    maps: Maps
    swaps: bool = False


def _form(maps: Sequence[AffineMap]) -> tuple[Dims, ...]:
    """What is left of some maps without the order of their loops."""
    numbers: dict[int | None, int] = {}
    return tuple([tuple([numbers.setdefault(loop, len(numbers)) for loop in each.positions]) for each in maps])


def _transposed(indexing: AffineMap) -> AffineMap:
    *batch, rows, columns = indexing.results
    return AffineMap(indexing.num_dims, 0, [*batch, columns, rows])


@cache
def _names() -> dict[tuple[Dims, ...], _Name]:
    """The op for each form. One that states its maps may read either input transposed."""
    names = []
    for cls in _SMALLER:
        lhs, rhs, *rest = _usual_maps(cls._equation)
        ways = [(each, _transposed(each)) if "indexing_maps" in cls._schema.fields else (each,) for each in (lhs, rhs)]
        names += [_Name(cls, (*inputs, *rest)) for inputs in product(*ways)]
    # Products commute, so a matvec of a transposed matrix is a vecmat.
    swapped = {_form((n.maps[1], n.maps[0], n.maps[2])): n._replace(swaps=True) for n in names if len(n.maps) == 3}
    return swapped | {_form(name.maps): name for name in names}


def _choices(op: _Product) -> Iterator[Dims]:
    """The sets of unit loops to try: all, and then each alone. A loop to sum over always stays."""
    units = unit_loops(op)
    summed = [loop for loop, kind in enumerate(op.iterator_types) if kind == "reduction"]
    if summed and set(summed) <= set(units):
        units = tuple([loop for loop in units if loop != summed[-1]])
        if not units:
            raise NoMatch("its only unit loop is the one that it sums over, and no named op is an outer product")
    yield units
    yield from zip(units) if len(units) > 1 else ()


def _zero_extends(op: _Product) -> bool:
    """Whether it matters that the op casts its inputs as unsigned."""
    if getattr(op, "cast", None) != "cast_unsigned":
        return False
    *given, made = map(element_of, op.operand_types)
    return not all(found is made or (isinstance(found, FloatType) and isinstance(made, FloatType)) for found in given)


def _name_for(op: _Product, plan: Plan) -> _Name | None:
    name, is_unsigned = _names().get(_form(plan.maps)), _zero_extends(op)
    if name is not None and (not is_unsigned or "cast" in name.cls._schema.fields):
        return name
    is_usual = not isinstance(op, linalg.ContractOp) and op.indexing_maps == _usual_maps(op._equation)
    lhs, rhs, *_, init = [set(indexing.positions) for indexing in plan.maps]
    sums_only_products = lhs ^ rhs <= init and not lhs & rhs <= init
    return _Name(linalg.ContractOp, plan.maps) if sums_only_products and (is_unsigned or not is_usual) else None


def _make(op: _Product, name: _Name, operands: list[Value]) -> linalg.StructuredOp:
    fields = name.cls._schema.fields
    if clash := op.attributes.keys() & fields.keys():
        raise NoMatch(f"its attribute {min(clash)!r} would mean something to a '{name.cls.name}'")
    options: dict[str, object] = {"indexing_maps": name.maps} if "indexing_maps" in fields else {}
    if "cast" in fields and getattr(op, "cast", None) == "cast_unsigned":
        options["cast"] = "cast_unsigned"
    lhs, rhs, *rest = operands
    made: linalg.StructuredOp = name.cls(
        *((rhs, lhs) if name.swaps else (lhs, rhs)), *rest, **options, attributes=op.attributes
    )
    return made


@pattern
def narrow_contraction(op: linalg.ContractionOp | linalg.QuantizedBatchMatmulOp, b: Rewriter) -> Replacement:
    """Drop a contraction's unit loops, as far as a named op is left: batch matmul, matmul, matvec or vecmat, dot.

        linalg.batch_matmul ins(%x, %w : tensor<1x1x8xf32>, tensor<1x8x4xf32>) outs(%y : tensor<1x1x4xf32>)
    becomes
        linalg.vecmat ins(%x0, %w0 : tensor<8xf32>, tensor<8x4xf32>) outs(%y0 : tensor<4xf32>)

    Where its own maps or its unsigned cast fit no such op, it becomes a `linalg.contract`, which can state both.
    """
    refusal = NoMatch("no named contraction of a lower rank means the same")
    for loops in _choices(op):
        plan = plan_for(op, loops)
        try:
            require_plain_maps(op, plan)
        except NoMatch as no_match:
            refusal = no_match
        else:
            if name := _name_for(op, plan):
                return carry_out(b, op, plan, partial(_make, op, name))
    return refusal


RANK_REDUCE_CONTRACTIONS_PATTERNS = (narrow_contraction,)


def linalg_rank_reduce_contractions(module: Operation) -> None:
    """Turn each named contraction that has unit loops into the smallest named contraction that means the same."""
    apply_patterns(module, [skip_operand_casts, *RANK_REDUCE_CONTRACTIONS_PATTERNS])
