from enum import Enum
from enum import IntEnum
class Trait(Enum):
    PURE = 1
    READS = 2
    ALLOCATES = 3
    RECURSIVE_EFFECTS = 4
    CONSTANT = 5
    COMMUTATIVE = 6
    ELEMENTWISE = 7
    TERMINATOR = 8
    NO_TERMINATOR = 9
    ISOLATED = 10
    GRAPH_REGIONS = 11
    SYMBOL_TABLE = 12
    SEALED = 13
class Effect(IntEnum):
    NONE = 0
    READ = 1
    ALLOCATE = 2
    WRITE = 3
PURE: Trait
READS: Trait
ALLOCATES: Trait
RECURSIVE_EFFECTS: Trait
CONSTANT: Trait
COMMUTATIVE: Trait
ELEMENTWISE: Trait
TERMINATOR: Trait
NO_TERMINATOR: Trait
ISOLATED: Trait
GRAPH_REGIONS: Trait
SYMBOL_TABLE: Trait
SEALED: Trait
