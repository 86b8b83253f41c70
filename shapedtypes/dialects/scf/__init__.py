"""The scf dialect: loops and conditionals whose bodies are regions."""

from .conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp
from .loops import ConditionOp, ForOp, WhileOp, for_loop
from .parallel import ForallOp, InParallelOp, ParallelOp, ReduceOp, ReduceReturnOp
from .yields import YieldOp

__all__ = [
    "ConditionOp",
    "ExecuteRegionOp",
    "ForOp",
    "ForallOp",
    "IfOp",
    "InParallelOp",
    "IndexSwitchOp",
    "ParallelOp",
    "ReduceOp",
    "ReduceReturnOp",
    "WhileOp",
    "YieldOp",
    "for_loop",
]
