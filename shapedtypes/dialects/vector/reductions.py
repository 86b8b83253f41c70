"""The ops that compute: contractions, products, reductions and scans."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import ELEMENTWISE, PURE, Folded, Operation, Value, attribute, operand, optional_operand, result, shaped_of
from ...ir.caching import remembered
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import AFFINE_MAP, BOOL, I64, I64_ARRAY, Enum, ListOf
from ...types.attributes import ArrayAttr, StringAttr
from ...types.dims import VectorDim
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.scalars import FloatType, IntegerType, i1
from ...types.shaped import VectorType, element_type_of, with_element_type
from ..arith import FASTMATH
from .common import FLAT, RANKED, MaskableOp, base_size, same_base_shape, shape_of, type_of, verify_same_elements
from .kinds import KIND, verify_kind

_ITERATOR = Enum("vector.iterator_type", ("parallel", "reduction"))
_OPERANDS = "lhs", "rhs", "acc"


@remembered
def _dims_of(*maps: AffineMap) -> tuple[tuple[int, ...], ...]:
    return tuple([tuple([dim for dim in found.positions if dim is not None]) for found in maps])


class _Accumulation(MaskableOp, traits=(PURE,)):
    """An op that combines terms into `acc`, which is all that is left where every term is masked off."""

    @property
    def acc(self) -> Value | None:
        raise NotImplementedError

    def _fold_masked_off(self) -> Folded | None:
        return self.acc


class ContractionOp(_Accumulation, name="vector.contract"):
    """Multiply `lhs` by `rhs` at each point of the iterators, and combine the products into `acc`.

    The factors are first widened to the element type of `acc`, integers with their sign.
    """

    lhs: Value = operand(RANKED)
    rhs: Value = operand(RANKED)
    acc: Value = operand()
    indexing_maps: Sequence[AffineMap] = attribute(ListOf(AFFINE_MAP))
    iterator_types: Sequence[str] = attribute(ListOf(_ITERATOR))
    kind: str = attribute(KIND, default="add", always=True)
    result: Value = result(type="acc")

    @property
    def operand_dims(self) -> tuple[tuple[int, ...], ...]:
        """For `lhs`, `rhs` and `acc`, the iterator that runs along each dim."""
        return _dims_of(*self.indexing_maps)

    @property
    def iterator_sizes(self) -> tuple[VectorDim, ...]:
        lhs, rhs, _ = self.operand_dims
        sizes = dict(zip(lhs + rhs, shape_of(self.lhs) + shape_of(self.rhs), strict=True))
        return tuple([sizes[dim] for dim in range(len(sizes))])

    @property
    def mask_type(self) -> VectorType:
        return VectorType(self.iterator_sizes, i1)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        offset, head = p.offset, p.attribute()
        draft.attributes = dict(getattr(head, "entries", ()))
        iterators = draft.attributes.pop("iterator_types", None)
        words = iterators.values if isinstance(iterators, ArrayAttr) else (None,)
        names = [word.value if isinstance(word, StringAttr) else "" for word in words]
        if not set(names) <= set(_ITERATOR.cases):
            raise p.error('expected a dictionary whose \'iterator_types\' lists "parallel" and "reduction"', offset)
        if len(values := p.operands()) != 3:
            raise p.error(f"'{cls.name}' takes 3 operands, not {len(values)}", offset)
        draft.attributes.update(p.attr_dict())
        p.expect(":")
        if len(types := p.types()) < 2:  # MLIR reads any number of further types, and ignores them
            raise p.error("expected the types of both 'lhs' and 'rhs'")
        p.expect("into")
        draft.set(iterator_types=names, **dict(zip(_OPERANDS, values, strict=True)))
        draft.set_types(lhs=types[0], rhs=types[1], acc=p.type())

    def print(self, p: Printer) -> str:
        head = {**self.properties, "iterator_types": ArrayAttr(self.iterator_types)}
        types = f"{p.types_of((self.lhs, self.rhs))} into {p.type(self.result.type)}"
        return f"{p.dictionary(sorted(head.items()))} {p.operands(self.operands)}{p.attr_dict(self, head)} : {types}"

    def verify(self) -> None:
        verify_same_elements(self, lhs=self.lhs, rhs=self.rhs)
        factor, acc = element_type_of(self.lhs.type), self.acc.type
        if isinstance(factor, IntegerType) and factor.signedness != "signless":
            raise self.error(f"multiplies signless integers only, not {factor}")
        verify_kind(self, self.kind, acc.element_type if isinstance(acc, VectorType) else acc)
        maps, iterators = self.indexing_maps, self.iterator_types
        if len(maps) != 3:
            raise self.error(f"needs 3 indexing maps, not {len(maps)}")
        for name, found, value in zip(_OPERANDS, maps, self.operands, strict=True):
            rank = len(shape_of(value))
            if (found.num_dims, len(found.results)) != (len(iterators), rank) or not found.is_projected_permutation:
                wanted = f"pick {rank} different dims out of {len(iterators)}, with no symbols"
                raise self.error(f"indexes '{name}' of type {value.type} with {found}, which must {wanted}")
        self._verify_sizes(iterators)

    def _verify_sizes(self, iterators: Sequence[str]) -> None:
        lhs, rhs, _ = dims = self.operand_dims
        if not (summed := {dim for dim in lhs if dim in rhs and iterators[dim] == "reduction"}):
            raise self.error("needs a reduction iterator that runs along both 'lhs' and 'rhs'")
        if unused := set(range(len(iterators))).difference(lhs, rhs):
            raise self.error(f"has an iterator, d{min(unused)}, that runs along neither 'lhs' nor 'rhs'")
        if isinstance(self.acc.type, VectorType) == (len(summed) == len(iterators)):
            wanted = "a scalar, since every dim is contracted" if len(summed) == len(iterators) else "a vector"
            raise self.error(f"needs 'acc' to be {wanted}, not {self.acc.type}")
        first: dict[int, tuple[str, VectorDim]] = {}
        for name, value, used in zip(_OPERANDS, self.operands, dims, strict=True):
            for dim, size in zip(used, shape_of(value), strict=True):
                other, known = first.setdefault(dim, (name, size))
                if base_size(size) != base_size(known):
                    raise self.error(f"gives iterator d{dim} the size {known} in '{other}', but {size} in '{name}'")


class OuterProductOp(_Accumulation, name="vector.outerproduct"):
    """Each element of `lhs` times `rhs`, which is a 1-D vector or a scalar, combined with `acc` if there is one."""

    lhs: Value = operand(FLAT)
    rhs: Value = operand()
    acc: Value | None = optional_operand(RANKED, default=None)
    kind: str = attribute(KIND, default="add", always=True)
    result: Value[VectorType] = result(RANKED)

    @property
    def mask_type(self) -> VectorType:
        return with_element_type(self.result.type, i1)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        if len(values := p.operands()) not in (2, 3):
            raise p.error(f"'{cls.name}' takes 2 or 3 operands, not {len(values)}")
        draft.set(**dict(zip(_OPERANDS, values, strict=False)))
        draft.attributes = p.attr_dict()
        p.expect(":")
        lhs = p.type()
        p.expect(",")
        draft.set_types(lhs=lhs, rhs=(rhs := p.type()))
        if len(values) == 3 and isinstance(lhs, VectorType):
            draft.set_types(acc=_product_type(lhs, rhs))

    def print(self, p: Printer) -> str:
        shown = self._attributes | (self._properties if self.acc is not None or self.kind != "add" else {})
        return f" {p.operands(self.operands)}{p.dictionary(sorted(shown.items()))} : {p.types_of(self.operands[:2])}"

    def infer_types(self) -> Sequence[Type]:
        return [_product_type(type_of(self.lhs), self.rhs.type)]

    def verify(self) -> None:
        verify_same_elements(self, lhs=self.lhs, rhs=self.rhs)
        lhs, rhs, acc = type_of(self.lhs), self.rhs.type, self.acc
        if isinstance(rhs, VectorType) and rhs.rank != 1:
            raise self.error(f"operand 'rhs' must be a scalar or a 1-D vector, not {rhs}")
        if isinstance(rhs, VectorType) and lhs.is_scalable and not rhs.is_scalable:
            raise self.error(f"has a scalable 'lhs', {lhs}, so 'rhs' must be scalable too, not {rhs}")
        if acc is not None and acc.type is not self.result.type:
            raise self.error(f"has an 'acc' of type {acc.type}, but a result of type {self.result.type}")
        verify_kind(self, self.kind, lhs.element_type)


def _product_type(lhs: VectorType, rhs: Type) -> VectorType:
    return lhs.builder().set_shape(lhs.shape + rhs.shape).build() if isinstance(rhs, VectorType) else lhs


class FMAOp(Operation, name="vector.fma", traits=(PURE, ELEMENTWISE)):
    """`lhs * rhs + acc`, rounded once."""

    lhs: Value = operand(shaped_of(VectorType, FloatType))
    rhs: Value = operand(type="lhs")
    acc: Value = operand(type="lhs")
    result: Value[VectorType] = result(type="lhs")
    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"


class _Reduction(_Accumulation):
    kind: str = attribute(KIND)
    source: Value = operand(VectorType)

    @property
    def mask_type(self) -> VectorType:
        return with_element_type(type_of(self.source), i1)


class ReductionOp(_Reduction, name="vector.reduction"):
    """Combine the elements of a 0-D or 1-D vector, and `acc` if there is one, into a scalar."""

    acc: Value | None = optional_operand(type="result", default=None)
    fastmath: str = attribute(FASTMATH, default="none", always=True, kw_only=True)
    result: Value = result(type=("source", lambda source: source.element_type))
    syntax = (
        "$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `into` type($result)"
    )

    def verify(self) -> None:
        if len(shape_of(self.source)) > 1:
            raise self.error(f"reduces a 0-D or 1-D vector, not {self.source.type}; use 'vector.multi_reduction'")
        verify_kind(self, self.kind, self.result.type)


class MultiDimReductionOp(_Reduction, name="vector.multi_reduction"):
    """Combine the elements of a vector along some dims into `acc`, which has the other dims."""

    source: Value = operand(RANKED)
    acc: Value = operand()
    reduction_dims: Sequence[int] = attribute(I64_ARRAY)
    result: Value = result(type="acc")
    syntax = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($result)"

    @property
    def reduced_dims(self) -> tuple[int, ...]:
        """`reduction_dims` in order, without the repeats and the dims out of range that MLIR ignores."""
        given = self.reduction_dims
        return tuple([dim for dim in range(len(shape_of(self.source))) if dim in given])

    def verify(self) -> None:
        source, dims = type_of(self.source), self.reduced_dims
        if self.acc.type is not (wanted := source.builder().drop_dims(*dims).build_or_scalar()):
            raise self.error(f"has an 'acc' of type {self.acc.type}, but {source} less dims {list(dims)} is {wanted}")


class ScanOp(Operation, name="vector.scan", traits=(PURE,)):
    """The running combination along one dim, and its last value. An exclusive scan starts from `initial_value`."""

    kind: str = attribute(KIND)
    source: Value = operand(RANKED)
    initial_value: Value = operand(VectorType)
    reduction_dim: int = attribute(I64)
    inclusive: bool = attribute(BOOL)
    dest: Value[VectorType] = result(type="source", name="dest")
    accumulated_value: Value[VectorType] = result(type="initial_value", name="accumulated_value")
    syntax = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)"

    def verify(self) -> None:
        source, initial, dim = type_of(self.source), type_of(self.initial_value), self.reduction_dim
        if not 0 <= dim < source.rank:
            raise self.error(f"scans along dim {dim}, but {source} has rank {source.rank}")
        if not same_base_shape(initial, wanted := source.builder().drop_dim(dim).build()):
            raise self.error(f"has an 'initial_value' of type {initial}, but {source} less dim {dim} is {wanted}")
        verify_kind(self, self.kind, source.element_type)
