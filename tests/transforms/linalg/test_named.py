from shapedtypes.dialects import linalg
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank
from tests.mlir import mlir_opt


def test_a_transpose_of_one_element_becomes_a_copy_since_mlir_has_none_of_rank_0():
    module = assert_preserved(
        """func.func @f(%x: memref<1x1xi32>, %y: memref<1x1xi32>) {
          linalg.transpose ins(%x : memref<1x1xi32>) outs(%y : memref<1x1xi32>) permutation = [1, 0] {note = "keep"}
          return
        }""",
        reduce_rank,
    )
    (copy,) = module.walk(linalg.CopyOp)
    assert copy.init.type.rank == 0
    assert 'note = "keep"' in mlir_opt(str(module))
