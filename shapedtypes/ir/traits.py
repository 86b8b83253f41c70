"""What an op promises about itself, so that passes need not know each op."""

from enum import Enum, IntEnum, auto


class Trait(Enum):
    """A promise that an op makes about itself, which passes rely on. Each is also a constant of `shapedtypes.ir`."""

    PURE = auto()
    """It touches no memory and has no other effect."""
    READS = auto()
    """It reads memory and has no other effect."""
    ALLOCATES = auto()
    """It makes a fresh buffer and has no other effect."""
    RECURSIVE_EFFECTS = auto()
    """It has the effects of the ops inside it, and none of its own."""
    CONSTANT = auto()
    """Its one result is the attribute in its `value` property."""
    COMMUTATIVE = auto()
    ELEMENTWISE = auto()
    """On vectors or tensors it does to each element what it does to scalars."""
    TERMINATOR = auto()
    NO_TERMINATOR = auto()
    """Its blocks need not end in a terminator."""
    ISOLATED = auto()
    """Its regions use no value from outside."""
    GRAPH_REGIONS = auto()
    """Inside it, a use may come before its definition."""
    SYMBOL_TABLE = auto()
    SEALED = auto()
    """Its regions have a fixed form, so the driver rewrites the op as a whole and nothing inside it."""
    AUTOMATIC_ALLOCATION_SCOPE = auto()
    """What `memref.alloca` makes inside it is freed by the time that it ends."""
    RUNS_ONE_REGION = auto()
    """Each time that it runs, it runs at most one of its regions, once, before it does anything else."""
    MERGES_WITHIN_BLOCK = auto()
    """An equal op in another block may give something else, so the two are not merged."""

    __hash__ = object.__hash__


class Effect(IntEnum):
    """The worst that running an op may do. Each level includes those below it."""

    NONE = 0
    READ = 1
    ALLOCATE = 2
    WRITE = 3
    """Or anything else that can be seen from outside, such as printing or failing."""


PURE = Trait.PURE
READS = Trait.READS
ALLOCATES = Trait.ALLOCATES
RECURSIVE_EFFECTS = Trait.RECURSIVE_EFFECTS
CONSTANT = Trait.CONSTANT
COMMUTATIVE = Trait.COMMUTATIVE
ELEMENTWISE = Trait.ELEMENTWISE
TERMINATOR = Trait.TERMINATOR
NO_TERMINATOR = Trait.NO_TERMINATOR
ISOLATED = Trait.ISOLATED
GRAPH_REGIONS = Trait.GRAPH_REGIONS
SYMBOL_TABLE = Trait.SYMBOL_TABLE
SEALED = Trait.SEALED
AUTOMATIC_ALLOCATION_SCOPE = Trait.AUTOMATIC_ALLOCATION_SCOPE
RUNS_ONE_REGION = Trait.RUNS_ONE_REGION
MERGES_WITHIN_BLOCK = Trait.MERGES_WITHIN_BLOCK
