from hypothesis import strategies as st
from shapedtypes.dialects.builtin import ModuleOp
@st.composite
def mixed_programs(draw: st.DrawFn) -> ModuleOp: ...
