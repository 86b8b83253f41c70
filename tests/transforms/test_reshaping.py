import pytest

from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, reduce_rank
from tests.mlir import mlir_each


def reshape(kind, result, source, before, groups, after):
    types = f"{kind}<{before}xi32> into {kind}<{after}xi32>"
    if before.count("x") > after.count("x"):
        return f"{result} = {kind}.collapse_shape {source} {groups} : {types}"
    sizes = after.replace("x", ", ").replace("?", "%n")
    return f"{result} = {kind}.expand_shape {source} {groups} output_shape [{sizes}] : {types}"


def program(kind, start, first, middle, second, end):
    return f"""func.func @f(%x: {kind}<{start}xi32>) -> {kind}<{end}xi32> {{
      %c0 = arith.constant 0 : index
      %n = {kind}.dim %x, %c0 : {kind}<{start}xi32>
      {reshape(kind, "%m", "%x", start, first, middle)}
      {reshape(kind, "%y", "%m", middle, second, end)}
      return %y : {kind}<{end}xi32> }}"""


CHAINS = {
    ("2x4x6", "[[0], [1], [2, 3, 4]]", "2x4x3x1x2", "[[0, 1], [2, 3], [4]]", "8x3x2"): "2x4x3x2",
    ("?x6", "[[0, 1], [2, 3, 4]]", "?x1x3x2x1", "[[0, 1, 2], [3, 4]]", "?x2"): "?x3x2",
    ("4x6", "[[0], [1, 2, 3, 4]]", "4x3x1x1x2", "[[0, 1], [2, 3], [4]]", "12x1x2"): "4x3x1x2",
    ("1x2x3", "[[0], [1, 2]]", "1x6", "[[0], [1, 2]]", "1x3x2"): "6",
}


@pytest.mark.parametrize("kind", ["tensor", "memref"])
@pytest.mark.parametrize("step", [canonicalize, reduce_rank])
def test_a_unit_dim_goes_from_between_two_reshapes(kind, step):
    modules = [assert_preserved(program(kind, *chain), step) for chain in CHAINS]
    firsts = [next(op for op in module.walk() if op.name.endswith("_shape")) for module in modules]
    assert [str(op.result.type) for op in firsts] == [f"{kind}<{shape}xi32>" for shape in CHAINS.values()]
    assert all(mlir_each([str(module) for module in modules]))


def test_a_reshape_that_has_another_use_is_not_made_twice():
    other_use = "%e = tensor.extract %m[%c0, %c0, %c0, %c0, %c0] : tensor<2x4x3x1x2xi32> vector.print %e : i32"
    text = program("tensor", *next(iter(CHAINS))).replace("return", f"{other_use} return")
    assert str(assert_preserved(text, canonicalize)).count("expand_shape") == 1
