from shapedtypes.ir.operation import Operation
from shapedtypes.types.attributes import SymbolRefAttr

def lookup_symbol(start: Operation, symbol: str | SymbolRefAttr) -> Operation | None: ...
