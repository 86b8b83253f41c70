from hypothesis import strategies as st

from shapedtypes.dialects.builtin import ModuleOp

@st.composite
def transfer_programs(draw: st.DrawFn, *, scalable: bool = True) -> ModuleOp: ...
@st.composite
def contraction_programs(draw: st.DrawFn, *, scalable: bool = True) -> ModuleOp: ...
