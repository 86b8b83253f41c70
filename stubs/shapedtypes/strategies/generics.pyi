from hypothesis import strategies as st
from shapedtypes.dialects.builtin import ModuleOp
@st.composite
def generic_programs(draw: st.DrawFn, *, max_ops: int=3) -> ModuleOp: ...
