from shapedtypes.ir import Operation
from shapedtypes.types.shaped import VectorType
from typing import ClassVar
class MaskableOp(Operation):
    takes_passthru: ClassVar[bool] = ...
    @property
    def mask_type(self) -> VectorType: ...
