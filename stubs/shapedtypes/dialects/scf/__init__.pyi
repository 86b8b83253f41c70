from shapedtypes.dialects.scf.conditionals import ExecuteRegionOp
from shapedtypes.dialects.scf.conditionals import IfOp
from shapedtypes.dialects.scf.conditionals import IndexSwitchOp
from shapedtypes.dialects.scf.loops import ConditionOp
from shapedtypes.dialects.scf.loops import ForOp
from shapedtypes.dialects.scf.loops import WhileOp
from shapedtypes.dialects.scf.loops import for_loop
from shapedtypes.dialects.scf.parallel import ForallOp
from shapedtypes.dialects.scf.parallel import InParallelOp
from shapedtypes.dialects.scf.parallel import ParallelOp
from shapedtypes.dialects.scf.parallel import ReduceOp
from shapedtypes.dialects.scf.parallel import ReduceReturnOp
from shapedtypes.dialects.scf.yields import YieldOp
__all__ = ['ConditionOp', 'ExecuteRegionOp', 'ForOp', 'ForallOp', 'IfOp', 'InParallelOp', 'IndexSwitchOp', 'ParallelOp', 'ReduceOp', 'ReduceReturnOp', 'WhileOp', 'YieldOp', 'for_loop']
