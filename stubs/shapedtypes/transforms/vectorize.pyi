from shapedtypes.ir import Operation
from shapedtypes.rewrite import Pattern
__all__ = [
    'vectorize_conv_patterns',
    'vectorize_convs',
]
def vectorize_convs(module: Operation, *, vector_bits: int=512, registers: int=32) -> None: ...
def vectorize_conv_patterns(*, vector_bits: int=512, registers: int=32) -> tuple[Pattern, ...]: ...
