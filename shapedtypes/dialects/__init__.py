"""The ops: one module or package for each dialect, loaded by `from shapedtypes.dialects import arith`."""

from .. import syntax  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
