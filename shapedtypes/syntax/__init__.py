"""MLIR's text format: reading and writing programs, and what an op's own syntax is written with."""

from .. import ir  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from . import codecs
from .draft import Draft
from .files import parse_file, parse_module, print_ir
from .parser import Argument, Parser
from .pickling import restore_op  # noqa: F401  (pickles find it here)
from .printer import Printer

__all__ = ["Argument", "Draft", "Parser", "Printer", "codecs", "parse_file", "parse_module", "print_ir"]
