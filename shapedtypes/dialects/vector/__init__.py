"""The vector dialect: vectors of any rank, their masks, and their way to and from memory."""

from .casts import BitCastOp, BroadcastOp, ShapeCastOp, TransposeOp
from .common import MaskableOp
from .lanes import (
    DeinterleaveOp,
    FromElementsOp,
    InterleaveOp,
    PrintOp,
    ScalableExtractOp,
    ScalableInsertOp,
    ShuffleOp,
    StepOp,
    ToElementsOp,
)
from .masks import ConstantMaskOp, CreateMaskOp, MaskOp, VectorScaleOp, YieldOp, add_masked
from .memory import (
    CompressStoreOp,
    ExpandLoadOp,
    GatherOp,
    LoadOp,
    MaskedLoadOp,
    MaskedStoreOp,
    ScatterOp,
    StoreOp,
    TypeCastOp,
)
from .positions import ExtractOp, ExtractStridedSliceOp, InsertOp, InsertStridedSliceOp
from .reductions import ContractionOp, FMAOp, MultiDimReductionOp, OuterProductOp, ReductionOp, ScanOp
from .transfers import TransferOp, TransferReadOp, TransferWriteOp

__all__ = [
    "BitCastOp",
    "BroadcastOp",
    "CompressStoreOp",
    "ConstantMaskOp",
    "ContractionOp",
    "CreateMaskOp",
    "DeinterleaveOp",
    "ExpandLoadOp",
    "ExtractOp",
    "ExtractStridedSliceOp",
    "FMAOp",
    "FromElementsOp",
    "GatherOp",
    "InsertOp",
    "InsertStridedSliceOp",
    "InterleaveOp",
    "LoadOp",
    "MaskOp",
    "MaskableOp",
    "MaskedLoadOp",
    "MaskedStoreOp",
    "MultiDimReductionOp",
    "OuterProductOp",
    "PrintOp",
    "ReductionOp",
    "ScalableExtractOp",
    "ScalableInsertOp",
    "ScanOp",
    "ScatterOp",
    "ShapeCastOp",
    "ShuffleOp",
    "StepOp",
    "StoreOp",
    "ToElementsOp",
    "TransferOp",
    "TransferReadOp",
    "TransferWriteOp",
    "TransposeOp",
    "TypeCastOp",
    "VectorScaleOp",
    "YieldOp",
    "add_masked",
]
