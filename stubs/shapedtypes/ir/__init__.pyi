from shapedtypes.ir.blocks import Block as Block
from shapedtypes.ir.blocks import Builder as Builder
from shapedtypes.ir.blocks import Region as Region
from shapedtypes.ir.cloning import IRMapping
from shapedtypes.ir.cloning import UnmappedError
from shapedtypes.ir.cloning import clone
from shapedtypes.ir.cloning import clone_ops
from shapedtypes.ir.cloning import clone_region
from shapedtypes.ir.cloning import structurally_equal
from shapedtypes.ir.constraints import Constraint
from shapedtypes.ir.constraints import any_of
from shapedtypes.ir.constraints import like
from shapedtypes.ir.constraints import shaped_of
from shapedtypes.ir.errors import IRError
from shapedtypes.ir.errors import ParseError
from shapedtypes.ir.errors import RewriteError
from shapedtypes.ir.errors import VerificationError
from shapedtypes.ir.fields import attribute as attribute
from shapedtypes.ir.fields import given_type as given_type
from shapedtypes.ir.fields import given_types as given_types
from shapedtypes.ir.fields import mixed_indices as mixed_indices
from shapedtypes.ir.fields import operand as operand
from shapedtypes.ir.fields import operands as operands
from shapedtypes.ir.fields import optional_operand as optional_operand
from shapedtypes.ir.fields import optional_result as optional_result
from shapedtypes.ir.fields import region as region
from shapedtypes.ir.fields import regions as regions
from shapedtypes.ir.fields import result as result
from shapedtypes.ir.fields import results as results
from shapedtypes.ir.fields import successor as successor
from shapedtypes.ir.fields import successors as successors
from shapedtypes.ir.locations import CallSiteLocation
from shapedtypes.ir.locations import FileLocation
from shapedtypes.ir.locations import FusedLocation
from shapedtypes.ir.locations import Location
from shapedtypes.ir.locations import NamedLocation
from shapedtypes.ir.locations import UnknownLocation
from shapedtypes.ir.locations import fuse
from shapedtypes.ir.names import drop_value_names
from shapedtypes.ir.operation import Folded as Folded
from shapedtypes.ir.operation import Operation as Operation
from shapedtypes.ir.registry import lookup_op
from shapedtypes.ir.symbols import lookup_symbol
from shapedtypes.ir.traits import ALLOCATES
from shapedtypes.ir.traits import COMMUTATIVE
from shapedtypes.ir.traits import CONSTANT
from shapedtypes.ir.traits import ELEMENTWISE
from shapedtypes.ir.traits import Effect as Effect
from shapedtypes.ir.traits import GRAPH_REGIONS
from shapedtypes.ir.traits import ISOLATED
from shapedtypes.ir.traits import NO_TERMINATOR
from shapedtypes.ir.traits import PURE
from shapedtypes.ir.traits import READS
from shapedtypes.ir.traits import RECURSIVE_EFFECTS
from shapedtypes.ir.traits import SEALED
from shapedtypes.ir.traits import SYMBOL_TABLE
from shapedtypes.ir.traits import TERMINATOR
from shapedtypes.ir.traits import Trait
from shapedtypes.ir.unregistered import UnregisteredOp
from shapedtypes.ir.values import UnexpectedTypeError
from shapedtypes.ir.values import Value as Value
from shapedtypes.ir.verifier import verify
__all__ = ['ALLOCATES', 'COMMUTATIVE', 'CONSTANT', 'ELEMENTWISE', 'GRAPH_REGIONS', 'ISOLATED', 'NO_TERMINATOR', 'PURE', 'READS', 'RECURSIVE_EFFECTS', 'SEALED', 'SYMBOL_TABLE', 'TERMINATOR', 'Block', 'Builder', 'CallSiteLocation', 'Constraint', 'Effect', 'FileLocation', 'Folded', 'FusedLocation', 'IRError', 'IRMapping', 'Location', 'NamedLocation', 'Operation', 'ParseError', 'Region', 'RewriteError', 'Trait', 'UnexpectedTypeError', 'UnknownLocation', 'UnmappedError', 'UnregisteredOp', 'Value', 'VerificationError', 'any_of', 'attribute', 'clone', 'clone_ops', 'clone_region', 'drop_value_names', 'fuse', 'given_type', 'given_types', 'like', 'lookup_op', 'lookup_symbol', 'mixed_indices', 'operand', 'operands', 'optional_operand', 'optional_result', 'region', 'regions', 'result', 'results', 'shaped_of', 'structurally_equal', 'successor', 'successors', 'verify']
