"""The fields that an op is declared with. `Schema` lays them out.

Each function stands where a dataclass has `field()`, and `default` and `kw_only` mean what they do there. To a type
checker it gives what the field will hold, as narrow as the field's annotation asks for.

The `type=` of an operand or result says what its type must be: that of the field with this name, or
`(name, function)` for one that is computed from it. The one rule gives the constructor its result types, the
parser the types that the syntax leaves out, and the verifier its check.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, Never, TypeAlias, TypeVar, cast

from ..types.dense import DenseArrayAttr
from ..types.errors import InvalidTypeError
from ..types.interning import Attribute, Type
from ..types.scalars import i64, index
from .blocks import Block, Region
from .constraints import ANY, Constraint, ConstraintLike, as_constraint
from .values import Value

_T = TypeVar("_T")
_Annotated = TypeVar("_Annotated")
_Value: TypeAlias = Value[Never]
REQUIRED: Any = object()
TypeRule: TypeAlias = str | tuple[str, Callable[[Any], Any]]
Kind: TypeAlias = Literal["operand", "result", "given", "attribute", "region", "successor"]
Arity: TypeAlias = Literal["one", "optional", "many"]
BlockCount: TypeAlias = Literal["one", "at most one", "some", "any"]


class Codec(Generic[_T]):
    """Between the attribute that an op stores and the Python value that its field shows."""

    description = "an attribute"
    stored: type[Attribute] | tuple[type[Attribute], ...] = Attribute

    def encode(self, value: _T) -> Attribute:
        raise NotImplementedError

    def decode(self, attribute: Any) -> _T:
        raise NotImplementedError

    def accept(self, attribute: Attribute) -> Attribute | None:
        """The attribute as the op stores it; None if it is not one for this field."""
        return attribute if isinstance(attribute, self.stored) else None


@dataclass(slots=True, eq=False, repr=False)
class Field:
    kind: Kind
    arity: Arity = "one"
    default: object = REQUIRED
    kw_only: bool = False
    name: str = ""
    # Operands and results
    constraint: Constraint = ANY
    fixed_type: Type | None = None
    rule: TypeRule | None = None
    suggested_name: str | None = None
    # Attributes, and the static part of a list of indices
    codec: Codec[object] | None = None
    key: str = ""
    always: bool = False
    # Regions
    blocks: BlockCount = "any"
    terminator: str | None = None

    def encode(self, value: object) -> Attribute:
        """The attribute that stands for a constructor's argument."""
        assert self.codec is not None
        try:
            accepted = self.codec.accept(self.codec.encode(value))
        except (TypeError, AttributeError, KeyError):
            accepted = None
        if accepted is None:
            raise InvalidTypeError(f"{self.name} must be {self.codec.description}, not {value!r}")
        return accepted

    def accepted(self, given: Attribute) -> Attribute:
        """An attribute from the text, as the op stores it."""
        if self.codec is not None:
            accepted, description = self.codec.accept(given), self.codec.description
        else:
            is_array = isinstance(given, DenseArrayAttr) and given.element_type is i64
            accepted, description = given if is_array else None, "an array<i64>"
        if accepted is None:
            raise InvalidTypeError(f"attribute '{self.key}' must be {description}, not {str(given)[:200]}")
        return accepted


def _typed(field: Field, constraint: ConstraintLike, rule: TypeRule | None = None) -> Field:
    fixed = constraint if isinstance(constraint, Type) else None
    field.constraint, field.fixed_type, field.rule = as_constraint(constraint), fixed, rule
    return field


def operand(constraint: ConstraintLike = ANY, *, type: TypeRule | None = None, kw_only: bool = False) -> _Value:
    """One `Value`."""
    return cast("_Value", _typed(Field("operand", kw_only=kw_only), constraint, type))


def optional_operand(
    constraint: ConstraintLike = ANY, *, type: TypeRule | None = None, default: None = REQUIRED, kw_only: bool = False
) -> _Value | None:
    """A `Value | None`."""
    return cast("_Value | None", _typed(Field("operand", "optional", default, kw_only), constraint, type))


def operands(
    constraint: ConstraintLike = ANY,
    *,
    type: TypeRule | None = None,
    default: tuple[()] = REQUIRED,
    kw_only: bool = False,
) -> tuple[_Value, ...]:
    """A `Sequence[Value]`."""
    return cast("tuple[_Value, ...]", _typed(Field("operand", "many", default, kw_only), constraint, type))


def mixed_indices(key: str, *, default: tuple[()] = REQUIRED, kw_only: bool = False) -> tuple[int | _Value, ...]:
    """A `Sequence[int | Value]`, which MLIR stores as `index` operands and an `array<i64>` under `key`."""
    return cast("tuple[int | _Value, ...]", _typed(Field("operand", "many", default, kw_only, key=key), index))


def result(
    constraint: ConstraintLike = ANY,
    *,
    type: TypeRule | None = None,
    name: str | None = None,
    init: Literal[False] = False,
) -> _Value:
    """One `Value`, called `name` unless the user names it.

    Its type comes from the constraint if that is one type, else from `type=`, else from the next `given_type()`
    field, else from the op's `infer_types`.
    """
    return cast("_Value", _typed(Field("result", suggested_name=name), constraint, type))


def optional_result(constraint: ConstraintLike = ANY, *, init: Literal[False] = False) -> _Value | None:
    """A `Value | None`."""
    return cast("_Value | None", _typed(Field("result", "optional"), constraint))


def results(
    constraint: ConstraintLike = ANY, *, type: TypeRule | None = None, init: Literal[False] = False
) -> tuple[_Value, ...]:
    """A `Sequence[Value]`."""
    return cast("tuple[_Value, ...]", _typed(Field("result", "many"), constraint, type))


def given_type(*, default: _Annotated | None = REQUIRED, kw_only: bool = False) -> _Annotated:
    """The type of a result that the op cannot work out, so that its constructor takes it.

    With a default of None it may be left to `infer_types`.
    """
    return cast("_Annotated", Field("given", default=default, kw_only=kw_only))


def given_types(*, default: tuple[()] = REQUIRED, kw_only: bool = False) -> tuple[Never, ...]:
    """The `Sequence[Type]` of a `results()` field."""
    return cast("tuple[Never, ...]", Field("given", "many", default, kw_only))


def attribute(
    codec: Codec[_T],
    *,
    key: str = "",
    default: _Annotated | None = REQUIRED,
    always: bool = False,
    kw_only: bool = False,
) -> _Annotated:
    """An inherent attribute, shown as a Python value. `key` is MLIR's name for it, if that is not the field's.

    One with a `default` may be absent. With `always`, the default is stored then, and custom syntax leaves it out.
    """
    field = Field("attribute", "one", default, kw_only, codec=cast("Codec[object]", codec), key=key, always=always)
    return cast("_Annotated", field)


def region(
    blocks: BlockCount = "one", *, terminator: str | None = None, default: None = REQUIRED, kw_only: bool = False
) -> Region:
    """A `Region`, whose blocks must end in the op named `terminator`, if that is given. The default is empty."""
    return cast("Region", Field("region", "one", default, kw_only, blocks=blocks, terminator=terminator))


def regions(
    blocks: BlockCount = "one", *, terminator: str | None = None, default: tuple[()] = REQUIRED, kw_only: bool = False
) -> tuple[Region, ...]:
    """A `Sequence[Region]`."""
    return cast("tuple[Region, ...]", Field("region", "many", default, kw_only, blocks=blocks, terminator=terminator))


def successor(*, kw_only: bool = False) -> Block:
    """A `Block` that the op may branch to."""
    return cast("Block", Field("successor", kw_only=kw_only))


def successors(*, default: tuple[()] = REQUIRED, kw_only: bool = False) -> tuple[Block, ...]:
    """A `Sequence[Block]`."""
    return cast("tuple[Block, ...]", Field("successor", "many", default, kw_only))


def builtin_field(accessor: Callable[[_T], _Annotated], *, default: None, kw_only: Literal[True]) -> _Annotated:
    """A field that every op has."""
    return cast("_Annotated", property(accessor, doc=accessor.__doc__))
