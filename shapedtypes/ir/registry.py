"""Finding an op's class by its name. A dialect is loaded when one of its ops is first asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING
from warnings import warn

if TYPE_CHECKING:
    from .operation import Operation

DIALECTS = (
    *("affine", "arith", "bufferization", "builtin", "cf", "func", "linalg"),
    *("math", "memref", "quant", "scf", "tensor", "tm_tensor", "tosa", "ub", "vector"),
)
COMPLETE_DIALECTS = frozenset(DIALECTS) - {"affine", "bufferization", "linalg", "memref", "quant", "tm_tensor", "tosa"}
"""Those of which every op is declared, so that any other name in them is a mistake."""
OPS: dict[str, type[Operation]] = {}
_PACKAGE = "shapedtypes.dialects"
_UNLOADED = set(DIALECTS)
_OURS: set[str] = set()


def register(cls: type[Operation]) -> None:
    """A later class of the same name takes the place of an earlier, as when a notebook's cell is run again."""
    if "." not in cls.name.strip("."):
        raise ValueError(f"{cls.name!r} is not of the form 'dialect.op'")
    if cls.__module__.startswith(f"{_PACKAGE}."):
        _OURS.add(cls.name)
    elif lookup_op(cls.name) and cls.name in _OURS:  # ours is loaded now, so it cannot take the name back later
        problem = f"{cls.__name__} takes the place of shapedtypes' own '{cls.name}'"
        warn(f"{problem}, and the passes will not know it; give it a dialect of your own", stacklevel=4)
    OPS[cls.name] = cls


def lookup_op(name: str) -> type[Operation] | None:
    """The class that is declared under this name, such as `"arith.addi"`."""
    dialect = name.partition(".")[0]
    if dialect in _UNLOADED:
        import_module(_PACKAGE)
        import_module(f"{_PACKAGE}.{dialect}")
        _UNLOADED.discard(dialect)
    return OPS.get(name)
