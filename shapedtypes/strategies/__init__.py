"""Hypothesis strategies for shaped types and for whole programs. They need the `hypothesis` extra.

Importing this module also makes `st.from_type(VectorType)` and its like work.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if find_spec("hypothesis") is None:
    raise ImportError("shapedtypes.strategies needs Hypothesis: install shapedtypes with its `hypothesis` extra")

from . import registration  # noqa: F401
from .calls import BuilderCall, BuilderChain, builder_chains
from .derived import RankReduction, arrays, rank_reductions, reassociations
from .types import element_types, memref_types, ranked_tensor_types, shaped_types, shapes, vector_types

__all__ = [
    "BuilderCall",
    "BuilderChain",
    "RankReduction",
    "arrays",
    "builder_chains",
    "contraction_programs",
    "convolution_programs",
    "element_types",
    "generic_programs",
    "memref_types",
    "mixed_programs",
    "programs_for",
    "rank_reductions",
    "ranked_tensor_types",
    "reassociations",
    "reshape_programs",
    "shaped_types",
    "shapes",
    "slice_programs",
    "transfer_programs",
    "vector_types",
]

# The strategies for programs load the IR, so each is imported only when it is asked for.
if TYPE_CHECKING:
    from .aimed import programs_for
    from .convolutions import convolution_programs
    from .mixed import mixed_programs
    from .slices import reshape_programs, slice_programs
    from .structured import generic_programs
    from .transfers import transfer_programs
    from .vectors import contraction_programs
else:
    _HOMES = {
        "convolution_programs": "convolutions",
        "generic_programs": "structured",
        "mixed_programs": "mixed",
        "reshape_programs": "slices",
        "slice_programs": "slices",
        "contraction_programs": "vectors",
        "transfer_programs": "transfers",
        "programs_for": "aimed",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
