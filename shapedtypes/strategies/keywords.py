"""The keyword bounds of the strategies for programs: checking them, and drawing those that are strategies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ..dialects.builtin import ModuleOp
from ..ir import Operation
from ..types.interning import Type
from ..types.scalars import FloatType, IntegerType
from .dice import Dice, DrawnDice
from .programs import module_of

_T = TypeVar("_T")
Maker: TypeAlias = Callable[[Dice], Sequence[Operation]]
"""Makes the functions of a program from the choices of some dice."""
OpKinds: TypeAlias = type[Operation] | tuple[type[Operation], ...]
"""Classes or base classes of ops, as `issubclass` takes them."""


class MisfitError(InvalidArgument):
    """Bounds that make sense, but that no program meets."""


def programs_within(maker: Callable[..., Maker], **bounds: object) -> st.SearchStrategy[ModuleOp]:
    """What `maker(**bounds)` makes. Plain values are checked now, and strategies are used only for what fits."""
    strategies = {name: given for name, given in bounds.items() if isinstance(given, st.SearchStrategy)}
    values = {name: given for name, given in bounds.items() if name not in strategies}
    maker(**values)

    @st.composite
    def program(draw: st.DrawFn) -> ModuleOp:
        try:
            make = maker(**values, **{name: draw(strategy) for name, strategy in strategies.items()})
        except MisfitError:
            reject()
        return module_of(*make(DrawnDice(draw)))

    return program()


def given_or(given: _T | None, choose: Callable[[], _T]) -> _T:
    return choose() if given is None else given


def kinds_among(known: Sequence[type[Operation]], op: OpKinds | None) -> list[type[Operation]]:
    """Those of the known classes that the bound `op` allows."""
    if op is None:
        return list(known)
    if not all(isinstance(cls, type) and issubclass(cls, Operation) for cls in (op if type(op) is tuple else [op])):
        raise InvalidArgument(f"op must be a class of ops, such as {known[0].__name__}, not {op!r}")
    kinds = [cls for cls in known if issubclass(cls, op)]
    if not kinds:
        names = ", ".join(dict.fromkeys([cls.__name__ for cls in known]))
        raise MisfitError(f"these programs have no {getattr(op, '__name__', op)}; op may be one of {names}")
    return kinds


def check_element(element: Type | None) -> None:
    if element is None or isinstance(element, FloatType):
        return
    if not isinstance(element, IntegerType) or element.signedness != "signless":
        error = MisfitError if isinstance(element, Type) else InvalidArgument
        raise error(f"element_type must be a float or a signless integer type, not {element!r}")


def check_sizes(name: str, sizes: object, *others: type) -> None:
    """Refuse all but None, and a sequence of positive integers and of instances of `others`."""
    if sizes is None:
        return
    if not isinstance(sizes, Sequence) or not all(type(size) in (int, *others) for size in sizes):
        raise InvalidArgument(f"{name} must be a tuple of sizes, or a strategy for such tuples, not {sizes!r}")
    if any(isinstance(size, int) and size < 1 for size in sizes):
        raise MisfitError(f"each number in {name} must be at least 1, and those in {sizes!r} are not")


def check_switches(**switches: object) -> None:
    for name, value in switches.items():
        if value is not None and not isinstance(value, bool):
            raise InvalidArgument(f"{name} must be True or False, or a strategy for those, not {value!r}")


def check_max_ops(max_ops: int) -> None:
    if max_ops < 1:
        raise ValueError(f"max_ops must be at least 1, not {max_ops}")
