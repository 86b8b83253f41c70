from shapedtypes.dialects.scf.conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp
from shapedtypes.dialects.scf.loops import ConditionOp, ForOp, WhileOp, for_loop
from shapedtypes.dialects.scf.parallel import ForallOp, InParallelOp, ParallelOp, ReduceOp, ReduceReturnOp
from shapedtypes.dialects.scf.yields import YieldOp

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
