"""The named ops that compute each element of their init on its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...ir import Value, attribute, operand, operands
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import Enum
from ...types.interning import Attribute
from ...types.maps import AffineMap
from . import bodies
from .bodies import Recipe
from .loops import INDEXED, element_of, shape_of
from .named import CAST, NamedOp, parse_maps, print_maps
from .structured import MAPS, TENSOR_OR_BUFFER, AnyRankOp, Indexings, Maps

_KIND = Enum("linalg.elementwise_kind", [*bodies.ARITY, *bodies.NEWER_UNARY])


@lru_cache(maxsize=256)
def identity_maps(*ranks: int) -> tuple[AffineMap, ...]:
    """The maps that read operands of these ranks in step with the last. One of rank 0 is read at every point."""
    return tuple([AffineMap.projection(ranks[-1], range(ranks[-1] if rank else 0)) for rank in ranks])


class _PointwiseOp(NamedOp, AnyRankOp):
    @classmethod
    def _describe(cls) -> str:
        inputs = [name for name, field in cls.declared_fields.items() if field.kind == "operand" and name != "init"]
        return f"`init = {cls._recipe.function}({', '.join(inputs)})`, element by element."

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return identity_maps(*[len(shape_of(value.type)) for value in self._operands])

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        if len(maps) == sum(field.kind == "operand" for field in cls.declared_fields.values()):
            yield {}, identity_maps(*[len(indexing.results) for indexing in maps])


class FillOp(_PointwiseOp, name="linalg.fill"):
    """Sets every element of `init` to `value`."""

    value: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = Recipe(bodies.convert)

    def verify(self) -> None:
        found, wanted = self._operands[0].type, element_of(self._operands[1].type)
        if found is not wanted or isinstance(found, INDEXED):
            raise self.error(f"needs a scalar of its init's element type, {wanted}, not {found}")
        super().verify()


class FillRng2DOp(NamedOp, name="linalg.fill_rng_2d"):
    """Fills a matrix with numbers between `low` and `high` that depend only on `seed` and on the position."""

    low: Value = operand()
    high: Value = operand()
    seed: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = Recipe(bodies.random)

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return identity_maps(0, 0, 0, 2)


class _UnaryOp(_PointwiseOp):
    input: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)


class _BinaryOp(_PointwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)


class CopyOp(_UnaryOp, name="linalg.copy"):
    """A copy, cast to the init's element type."""

    cast: str = attribute(CAST, default="cast_signed", kw_only=True)
    _recipe = Recipe(bodies.convert)


class SelectOp(_PointwiseOp, name="linalg.select"):
    """At each position, the element of `true_value` where `condition` holds, and else that of `false_value`."""

    condition: Value = operand()
    true_value: Value = operand()
    false_value: Value = operand()
    init: Value = operand(TENSOR_OR_BUFFER)
    _recipe = Recipe(bodies.elementwise, "select")


class ElementwiseOp(NamedOp, AnyRankOp, name="linalg.elementwise"):
    """The function that `kind` names, such as `"exp"` or `"max_signed"`, of inputs that are read through maps."""

    kind: str = attribute(_KIND)
    inputs: Sequence[Value] = operands()
    init: Value = operand(TENSOR_OR_BUFFER)
    indexing_maps: Sequence[AffineMap] = attribute(MAPS)
    _shown_first = "kind", "indexing_maps"

    @property
    def iterator_types(self) -> Sequence[str]:
        return ("parallel",) * len(shape_of(self.init.type))

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        if maps[-1].is_permutation and all(indexing.is_projected_permutation for indexing in maps):
            yield {"indexing_maps": maps}, maps

    @classmethod
    def _recipe_for(cls, properties: Mapping[str, Attribute]) -> Recipe:
        kind: Any = properties["kind"]
        return Recipe(bodies.elementwise, _KIND.decode(kind))

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        if p.token == "<":
            p.source.is_newer = True
        else:
            p.expect("kind")
            p.expect("=")
        draft.attributes["kind"] = _KIND.parse(p)
        parse_maps(p, draft)
        super().parse(p, draft)
        if "indexing_maps" not in draft.attributes:
            draft.set(indexing_maps=_default_maps(draft.operands("inputs"), draft.operands("init")[0]))

    def print(self, p: Printer) -> str:
        maps = "" if self.indexing_maps == _default_maps(self.inputs, self.init) else print_maps(self, p)
        kind = f"<{self.kind}>" if p._is_newer else f"kind={p.attribute(self._properties['kind'])}"
        return f" {kind}{maps}{super().print(p)}"


def _default_maps(inputs: Sequence[Value], init: Value) -> tuple[AffineMap, ...]:
    return identity_maps(*[len(shape_of(init.type))] * (len(inputs) + 1))


class AbsOp(_UnaryOp, name="linalg.abs"):
    _recipe = Recipe(bodies.elementwise, "abs")


class CeilOp(_UnaryOp, name="linalg.ceil"):
    _recipe = Recipe(bodies.elementwise, "ceil")


class ErfOp(_UnaryOp, name="linalg.erf"):
    _recipe = Recipe(bodies.elementwise, "erf")


class ExpOp(_UnaryOp, name="linalg.exp"):
    _recipe = Recipe(bodies.elementwise, "exp")


class FloorOp(_UnaryOp, name="linalg.floor"):
    _recipe = Recipe(bodies.elementwise, "floor")


class LogOp(_UnaryOp, name="linalg.log"):
    _recipe = Recipe(bodies.elementwise, "log")


class NegFOp(_UnaryOp, name="linalg.negf"):
    _recipe = Recipe(bodies.elementwise, "negf")


class ReciprocalOp(_UnaryOp, name="linalg.reciprocal"):
    _recipe = Recipe(bodies.elementwise, "reciprocal")


class RoundOp(_UnaryOp, name="linalg.round"):
    _recipe = Recipe(bodies.elementwise, "round")


class RsqrtOp(_UnaryOp, name="linalg.rsqrt"):
    _recipe = Recipe(bodies.elementwise, "rsqrt")


class SqrtOp(_UnaryOp, name="linalg.sqrt"):
    _recipe = Recipe(bodies.elementwise, "sqrt")


class SquareOp(_UnaryOp, name="linalg.square"):
    _recipe = Recipe(bodies.elementwise, "square")


class TanhOp(_UnaryOp, name="linalg.tanh"):
    _recipe = Recipe(bodies.elementwise, "tanh")


class AddOp(_BinaryOp, name="linalg.add"):
    _recipe = Recipe(bodies.elementwise, "add")


class DivOp(_BinaryOp, name="linalg.div"):
    _recipe = Recipe(bodies.elementwise, "div")


class DivUnsignedOp(_BinaryOp, name="linalg.div_unsigned"):
    _recipe = Recipe(bodies.elementwise, "div_unsigned")


class MaxOp(_BinaryOp, name="linalg.max"):
    _recipe = Recipe(bodies.elementwise, "max_signed")


class MinOp(_BinaryOp, name="linalg.min"):
    _recipe = Recipe(bodies.elementwise, "min_signed")


class MulOp(_BinaryOp, name="linalg.mul"):
    _recipe = Recipe(bodies.elementwise, "mul")


class PowFOp(_BinaryOp, name="linalg.powf"):
    _recipe = Recipe(bodies.elementwise, "powf")


class SubOp(_BinaryOp, name="linalg.sub"):
    _recipe = Recipe(bodies.elementwise, "sub")
