"""Our builders and passes, on the types and modules of xDSL and of any copy of MLIR's Python bindings.

No such library is imported here. Each is found through the object that is given.
"""

from .builders import ForeignBuilder, builder
from .converting import from_foreign, to_foreign

__all__ = ["ForeignBuilder", "builder", "from_foreign", "to_foreign"]
