from hypothesis import strategies as st

from shapedtypes.dialects.builtin import ModuleOp
from shapedtypes.types.interning import Type

def slice_programs(*, element_types: st.SearchStrategy[Type] = ...) -> st.SearchStrategy[ModuleOp]: ...
def reshape_programs(*, element_types: st.SearchStrategy[Type] = ...) -> st.SearchStrategy[ModuleOp]: ...
