"""SSA values: the results of ops and the arguments of blocks."""

from __future__ import annotations

import builtins
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, final, overload

from ..types.attributes import IntegerAttr
from ..types.generics import E
from ..types.interning import Attribute, Type
from ..types.naming import on_demand
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from . import names
from .errors import IRError
from .locations import UNKNOWN, Location, Origin
from .traits import CONSTANT

if TYPE_CHECKING:
    from .blocks import Block
    from .operation import Operation
else:
    Block = on_demand("shapedtypes.ir:Block")
    Operation = on_demand("shapedtypes.ir:Operation")

_T = TypeVar("_T", bound=Type)


@final
class Value(Generic[E]):
    """A result of an op or an argument of a block, which make their own. It is generic in its type."""

    __slots__ = ("_type", "_op", "_block", "_index", "_name", "_uses", "_where")

    def __init__(self, type: E, op: Operation | None, block: Block | None, index: int) -> None:
        self._type = type
        self._op = op
        self._block = block  # of an argument only
        self._index = index
        self._name: str | None = None
        self._uses: dict[tuple[Operation, int], None] = {}
        self._where: Location | Origin = UNKNOWN  # of an argument only

    if TYPE_CHECKING:

        @property
        def type(self) -> E: ...
        @property
        def producer(self) -> Operation | None:
            """The op whose result this is; None for a block argument."""

        @property
        def name(self) -> str | None:
            """Its name, without the `%`. One that is taken in the value's scope gets a suffix, as in `sum_0`."""

        @name.setter
        def name(self, name: str | None) -> None: ...

    else:  # These are read more than anything else, and a getter in C takes half the time.
        type = property(attrgetter("_type"))
        producer = property(attrgetter("_op"))
        name = property(attrgetter("_name"), names.rename)

    @property
    def index(self) -> int:
        """Its position among its op's results or its block's arguments."""
        return self._index

    @property
    def block(self) -> Block | None:
        """The block that defines it; None for a result of an op that is in no block."""
        return self._block if self._op is None else self._op._block

    @property
    def uses(self) -> tuple[tuple[Operation, int], ...]:
        """Each op that uses it, with the operand's position. Ops that are not yet inserted do not count."""
        return tuple(self._uses)

    @property
    def use_count(self) -> int:
        return len(self._uses)

    @property
    def users(self) -> tuple[Operation, ...]:
        return tuple({op: None for op, _ in self._uses})

    @property
    def constant(self) -> Attribute | None:
        """The attribute that it always equals, if a constant op defines it."""
        op = self._op
        return op._properties.get("value") if op is not None and CONSTANT in op.traits else None

    @property
    def constant_int(self) -> int | None:
        """The integer that it always equals, if a constant op defines it as one."""
        constant = self.constant
        return constant.value if type(constant) is IntegerAttr else None

    def is_known_equal(self, other: Value) -> bool:
        """Whether the two are one value, or equal constants."""
        return self is other or (self.constant is not None and self.constant is other.constant)

    @property
    def location(self) -> Location:
        if self._op is not None:
            return self._op.location
        return self._where if isinstance(self._where, Location) else self._where[0].locate(self._where[1])

    def named(self, name: str | None) -> Value[E]:
        """Set its name and return it, for use inside an expression."""
        names.rename(self, name)
        return self

    # Without these, mypy would take the element type and the rank of a bare generic class for `Any`.
    @overload
    def expect(self, kind: builtins.type[RankedTensorType]) -> Value[RankedTensorType]: ...
    @overload
    def expect(self, kind: builtins.type[VectorType]) -> Value[VectorType]: ...
    @overload
    def expect(self, kind: builtins.type[MemRefType]) -> Value[MemRefType]: ...
    @overload
    def expect(self, kind: builtins.type[ShapedType]) -> Value[ShapedType]: ...
    @overload
    def expect(self, kind: builtins.type[_T]) -> Value[_T]: ...
    def expect(self, kind: builtins.type[Type]) -> Value[Type]:
        """This value, known to have a type of this class. If it has not, a pattern that asked does not match."""
        if not isinstance(self._type, kind):
            raise UnexpectedTypeError(f"expected a {kind.__name__}, not {self._type}")
        narrowed: Value[Any] = self
        return narrowed

    def __reduce__(self) -> NoReturn:
        raise TypeError("a value cannot be copied or pickled apart from its function; copy that, or use clone()")

    def __repr__(self) -> str:
        return f"<%{self._name or '?'}: {self._type}>"


class UnexpectedTypeError(IRError, TypeError):
    """`Value.expect` found another kind of type."""
