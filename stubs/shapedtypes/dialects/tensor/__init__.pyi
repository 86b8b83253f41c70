from shapedtypes.dialects.tensor.creation import ConcatOp, EmptyOp, FromElementsOp, GenerateOp, PadOp, SplatOp, YieldOp
from shapedtypes.dialects.tensor.elements import ExtractOp, GatherOp, InsertOp, ScatterOp
from shapedtypes.dialects.tensor.shapes import (
    BitcastOp,
    CastOp,
    CollapseShapeOp,
    DimOp,
    ExpandShapeOp,
    RankOp,
    ReshapeOp,
)
from shapedtypes.dialects.tensor.slices import ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp

__all__ = [
    "BitcastOp",
    "CastOp",
    "CollapseShapeOp",
    "ConcatOp",
    "DimOp",
    "EmptyOp",
    "ExpandShapeOp",
    "ExtractOp",
    "ExtractSliceOp",
    "FromElementsOp",
    "GatherOp",
    "GenerateOp",
    "InsertOp",
    "InsertSliceOp",
    "PadOp",
    "ParallelInsertSliceOp",
    "RankOp",
    "ReshapeOp",
    "ScatterOp",
    "SplatOp",
    "YieldOp",
]
