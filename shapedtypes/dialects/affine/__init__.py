"""The affine dialect: loops, conditions and accesses whose indices are affine maps of loop indices and symbols."""

from .. import scf  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from .access import LoadOp, PrefetchOp, StoreOp, VectorLoadOp, VectorStoreOp
from .conditionals import IfOp
from .dma import DmaStartOp, DmaWaitOp
from .indices import DelinearizeIndexOp, LinearizeIndexOp
from .loops import ForOp, ParallelOp, YieldOp
from .maps import ApplyOp, MaxOp, MinOp, apply

__all__ = [
    "ApplyOp",
    "DelinearizeIndexOp",
    "DmaStartOp",
    "DmaWaitOp",
    "ForOp",
    "IfOp",
    "LinearizeIndexOp",
    "LoadOp",
    "MaxOp",
    "MinOp",
    "ParallelOp",
    "PrefetchOp",
    "StoreOp",
    "VectorLoadOp",
    "VectorStoreOp",
    "YieldOp",
    "apply",
]
