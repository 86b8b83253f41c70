from shapedtypes.ir import Builder
from shapedtypes.ir import Operation
class InspectsOperands(Operation):
    def legalized(self, b: Builder) -> Operation | None: ...
