"""Finding an op's class by its name. A dialect is loaded when one of its ops is first asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .operation import Operation

DIALECTS = (
    *("affine", "arith", "bufferization", "builtin", "cf", "func", "linalg"),
    *("math", "memref", "scf", "tensor", "ub", "vector"),
)
COMPLETE_DIALECTS = frozenset(DIALECTS) - {"affine", "bufferization", "linalg", "memref"}
"""Those of which every op is declared, so that any other name in them is a mistake."""
OPS: dict[str, type[Operation]] = {}
_PACKAGE = "shapedtypes.dialects"
_UNLOADED = set(DIALECTS)


def register(cls: type[Operation]) -> None:
    """A later class of the same name takes the place of an earlier, as when a notebook's cell is run again."""
    if "." not in cls.name.strip("."):
        raise ValueError(f"{cls.name!r} is not of the form 'dialect.op'")
    OPS[cls.name] = cls


def lookup_op(name: str) -> type[Operation] | None:
    """The class that is declared under this name, such as `"arith.addi"`."""
    dialect = name.partition(".")[0]
    # One of our classes may be there while another thread is still loading the rest of its dialect.
    if dialect in _UNLOADED and (name not in OPS or OPS[name].__module__.startswith(f"{_PACKAGE}.")):
        import_module(_PACKAGE)
        import_module(f"{_PACKAGE}.{dialect}")
        _UNLOADED.discard(dialect)
    return OPS.get(name)
