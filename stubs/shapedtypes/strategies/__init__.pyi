from shapedtypes.strategies.convolutions import convolution_programs
from shapedtypes.strategies.derived import (
    BuilderCall,
    BuilderChain,
    RankReduction,
    arrays,
    builder_chains,
    rank_reductions,
    reassociations,
)
from shapedtypes.strategies.generics import generic_programs
from shapedtypes.strategies.slices import reshape_programs, slice_programs
from shapedtypes.strategies.types import (
    element_types,
    memref_types,
    ranked_tensor_types,
    shaped_types,
    shapes,
    vector_types,
)
from shapedtypes.strategies.vectors import contraction_programs, transfer_programs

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
