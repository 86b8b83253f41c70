import random

import pytest

from shapedtypes.dialects import _inserts, arith, tensor
from shapedtypes.interpreter import run
from shapedtypes.ir.caching import remembering
from shapedtypes.rewrite import apply_patterns, pattern
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize

FORMS = {
    "tensor": ("tensor.insert {} into {}[{}] : tensor<4x4xi32>", "tensor.extract {}[{}] : tensor<4x4xi32>"),
    "vector": (
        "vector.insert {}, {}[{}] : i32 into vector<4x4xi32>",
        "vector.extract {}[{}] : i32 from vector<4x4xi32>",
    ),
}


@pytest.mark.parametrize("kind", FORMS)
@pytest.mark.parametrize("seed", range(4))
def test_reads_behind_a_tree_of_inserts_keep_their_values(kind, seed, monkeypatch):
    monkeypatch.setattr(_inserts, "_LONGEST_STRETCH", 5)
    rng, (insert, extract) = random.Random(seed), FORMS[kind]
    indices = ["%c0", "%c1", "%c2", "%c3"] * 6 + ["%i"]
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(4)]
    for n in range(60):
        here, there = (", ".join(rng.choices(indices, k=2)) for _ in range(2))
        lines.append(f"%v{n} = arith.constant {100 + n} : i32")
        lines.append(f"%t{n + 1} = " + insert.format(f"%v{n}", f"%t{max(n - rng.choice([0, 0, 0, 2]), 0)}", here))
        lines.append(f"%r{n} = " + extract.format(f"%t{rng.randint(n // 2, n + 1)}", there))
    types = ", ".join(["i32"] * 60)
    lines.append(f"return {', '.join(f'%r{n}' for n in range(60))} : {types}")
    text = f"func.func @f(%t0: {kind}<4x4xi32>, %i: index) -> ({types}) {{ {' '.join(lines)} }}"
    assert_preserved(parse_module(text), canonicalize)


@pytest.mark.parametrize("kind", FORMS)
def test_every_read_finds_its_insert(kind, monkeypatch):
    monkeypatch.setattr(_inserts, "_LONGEST_STRETCH", 5)
    (insert, extract), places = FORMS[kind], [f"%c{n // 4}, %c{n % 4}" for n in range(16)]
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(4)]
    lines += [f"%t{n + 1} = " + insert.format(f"%v{n}", f"%t{n}", place) for n, place in enumerate(places)]
    lines += [f"%r{n} = " + extract.format("%t16", place) for n, place in enumerate(places)]
    types, arguments = ", ".join(["i32"] * 16), ", ".join(f"%v{n}: i32" for n in range(16))
    lines.append(f"return {', '.join(f'%r{n}' for n in range(16))} : {types}")
    module = parse_module(f"func.func @f({arguments}, %t0: {kind}<4x4xi32>) -> ({types}) {{ {' '.join(lines)} }}")
    canonicalize(module)
    (end,) = [op for op in module.walk() if op.name == "func.return"]
    assert end.operands == end.block.arguments[:16]


def test_a_read_sees_an_insert_that_a_pattern_has_moved():
    module = parse_module("""
    func.func @f(%t: tensor<4xi32>, %x: i32, %y: i32) -> (i32, i32) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %a = tensor.insert %x into %t[%c0] {moves} : tensor<4xi32>
      %b = tensor.insert %y into %a[%c1] : tensor<4xi32>
      %first = tensor.extract %b[%c2] : tensor<4xi32>
      %three = arith.addi %c1, %c2 : index
      %second = tensor.extract %b[%three] : tensor<4xi32>
      return %first, %second : i32, i32
    }""")

    @pattern
    def move(op: tensor.InsertOp, b):
        return op.replace(indices=[arith.constant(b, 3)], attributes={}) if "moves" in op.attributes else None

    with remembering():
        next(op for op in module.walk() if isinstance(op, tensor.ExtractOp)).fold()
        apply_patterns(module, [move])
    assert run(module, [1, 2, 3, 4], 7, 8) == [3, 7]
