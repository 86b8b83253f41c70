"""The IR: values, ops, blocks, regions and locations, and declaring, cloning and verifying them."""

from .blocks import Block, Builder, Region
from .cloning import IRMapping, UnmappedError, clone, clone_ops, clone_region, structurally_equal
from .constraints import Constraint, any_of, like, shaped_of
from .errors import IRError, ParseError, RewriteError, VerificationError
from .fields import (
    attribute,
    given_type,
    given_types,
    mixed_indices,
    operand,
    operands,
    optional_operand,
    optional_result,
    region,
    regions,
    result,
    results,
    successor,
    successors,
)
from .locations import CallSiteLocation, FileLocation, FusedLocation, Location, NamedLocation, UnknownLocation, fuse
from .names import drop_value_names
from .operation import Folded, Operation
from .registry import lookup_op
from .symbols import lookup_symbol
from .traits import (
    ALLOCATES,
    COMMUTATIVE,
    CONSTANT,
    ELEMENTWISE,
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    READS,
    RECURSIVE_EFFECTS,
    SEALED,
    SYMBOL_TABLE,
    TERMINATOR,
    Effect,
    Trait,
)
from .unregistered import UnregisteredOp
from .values import UnexpectedTypeError, Value
from .verifier import verify

__all__ = [
    "ALLOCATES",
    "COMMUTATIVE",
    "CONSTANT",
    "ELEMENTWISE",
    "GRAPH_REGIONS",
    "ISOLATED",
    "NO_TERMINATOR",
    "PURE",
    "READS",
    "RECURSIVE_EFFECTS",
    "SEALED",
    "SYMBOL_TABLE",
    "TERMINATOR",
    "Block",
    "Builder",
    "CallSiteLocation",
    "Constraint",
    "Effect",
    "FileLocation",
    "Folded",
    "FusedLocation",
    "IRError",
    "IRMapping",
    "Location",
    "NamedLocation",
    "Operation",
    "ParseError",
    "Region",
    "RewriteError",
    "Trait",
    "UnexpectedTypeError",
    "UnknownLocation",
    "UnmappedError",
    "UnregisteredOp",
    "Value",
    "VerificationError",
    "any_of",
    "attribute",
    "clone",
    "clone_ops",
    "clone_region",
    "drop_value_names",
    "fuse",
    "given_type",
    "given_types",
    "like",
    "lookup_op",
    "lookup_symbol",
    "mixed_indices",
    "operand",
    "operands",
    "optional_operand",
    "optional_result",
    "region",
    "regions",
    "result",
    "results",
    "shaped_of",
    "structurally_equal",
    "successor",
    "successors",
    "verify",
]

# Locations are attributes, which may be pickled inside a type, so they too go by their public names.
for _class in Location.__subclasses__():
    _class.__module__ = __name__
