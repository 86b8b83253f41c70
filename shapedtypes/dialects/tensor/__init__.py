"""The tensor dialect: making tensors, and taking them apart, as values."""

from .creation import ConcatOp, EmptyOp, FromElementsOp, GenerateOp, PadOp, SplatOp, YieldOp
from .elements import ExtractOp, GatherOp, InsertOp, ScatterOp
from .shapes import BitcastOp, CastOp, CollapseShapeOp, DimOp, ExpandShapeOp, RankOp, ReshapeOp
from .slices import ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp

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
