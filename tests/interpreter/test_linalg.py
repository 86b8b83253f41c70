import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from numpy.lib.stride_tricks import sliding_window_view

from shapedtypes import parse_type
from shapedtypes.dialects.linalg import ConvolutionOp
from shapedtypes.dialects.linalg.bodies import ARITY
from shapedtypes.interpreter import BudgetError, UndefinedBehaviorError, run
from shapedtypes.interpreter.linalg import structured
from shapedtypes.strategies import convolution_programs
from shapedtypes.syntax import parse_module

from ..dialects.test_linalg import generic, maps
from ..running import assert_prints_as_mlir, compute
from ..transforms.linalg.test_downscale import function


def printing(cases):
    """A `@main` that runs each op on seeded constants, and prints its result. A case is `(op, types, rest)`."""
    numbers, lines = np.random.default_rng(0), []
    for n, (op, types, rest) in enumerate(cases):
        names = [f"%x{n}_{k}" for k in range(len(types))]
        for name, text in zip(names, types, strict=True):
            found = parse_type(text)
            element = str(getattr(found, "element_type", found))
            choices = {"i1": [False, True], "i8": [-128, -3, -1, 2, 100, 127], "i32": [-(2**31), -7, 3, 2**30 + 1]}
            values = numbers.choice(choices.get(element, [0.5, 1.0, 2.0, 4.0]), getattr(found, "shape", ()))
            literal = str(np.asarray(values).tolist()).lower()
            lines.append(f"{name} = arith.constant {f'dense<{literal}>' if 'tensor' in text else literal} : {text}")
        operands = f"ins({', '.join(names[:-1])} : {', '.join(types[:-1])}) outs({names[-1]} : {types[-1]})"
        arrow = f" -> {types[-1]}" * (op.split()[0][7:] not in ("map", "reduce", "transpose", "broadcast"))
        lines.append(f"%y{n} = {op} {operands} {rest}{arrow}")
        loops = [f"%i{dim}" for dim in range(found.rank)]
        lines += [f"scf.for {i} = %c0 to %c{size} step %c1 {{" for i, size in zip(loops, found.shape, strict=True)]
        lines.append(f"%e{n} = tensor.extract %y{n}[{', '.join(loops)}] : {found}")
        if element in ("f16", "bf16"):
            lines.append(f"%w{n} = arith.extf %e{n} : {element} to f32\nvector.print %w{n} : f32")
        else:
            lines.append(f"vector.print %e{n} : {element}")
        lines += ["}"] * found.rank
    constants = [f"%c{size} = arith.constant {size} : index" for size in range(10)]
    return "\n".join(["func.func @main() {", *constants, *lines, "return\n}"])


def tensors(shapes, *elements):
    """The last element type stands for all the rest."""
    elements = [*elements, *elements[-1:] * 9]
    return [f"tensor<{shape}x{e}>".replace("<.x", "<") for shape, e in zip(shapes.split(), elements, strict=False)]


def body(arguments, text, element="i32"):
    return f"{{ ^bb0({', '.join(f'%{name}: {element}' for name in arguments)}):\n{text}\nlinalg.yield %r : {element} }}"


def test_convolutions_and_pools_compute_what_mlir_does():
    cases = []
    for cls in ConvolutionOp.named_kinds():
        count = len(cls.layout.spatial)
        steps = f"{{strides = dense<{[1, 1, 2][-count:]}> : tensor<{count}xi64>, dilations = dense<{[1, 2, 1][-count:]}> : tensor<{count}xi64>}}"
        sizes = [{"d": 3, "h": 4, "w": 5}, {}, {"d": 1}]
        shapes = " ".join("x".join(str(s.get(letter, 1 if letter == "n" else 2)) for letter in dims) for s, dims in zip(sizes, cls.layout.dims.split(), strict=True))  # fmt: skip
        types = tensors(shapes, "i8", "i8", "i32")
        types[2:2] = ["i32", "i32"] * cls.name.endswith("_q")
        cases.append((f"{cls.name} {steps * ('strides' in cls.declared_fields)}", types, ""))
    assert_prints_as_mlir(printing(cases))


def test_other_structured_ops_compute_what_mlir_does():
    subtract, horner = "%r = arith.subi %x, %t : i32", "%m = arith.muli %t, %x : i32\n%r = arith.addi %m, %x : i32"
    indexed = "%k = linalg.index 1 : index\n%i = arith.index_cast %k : index to i32\n%m = arith.muli %i, %x : i32\n%r = arith.addi %t, %m : i32"
    branching = "%c = arith.cmpi slt, %x, %t : i32\n%r = scf.if %c -> i32 { scf.yield %x : i32 } else { %s = arith.xori %x, %t : i32\nscf.yield %s : i32 }"
    cases = [
        *[("linalg.matmul", tensors("2x3 3x4 2x4", element), "") for element in ("i1", "i8", "i32", "f16", "f32")],
        ("linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}", tensors("2x3 3x4 2x4", "i8", "i8", "i32"), ""),
        (f"linalg.matmul indexing_maps = {maps('i, j, k', 'k', 'j, k', 'j, i')}", tensors("3 4x3 4x2", "f32"), ""),
        ("linalg.batch_reduce_matmul", tensors("2x2x3 2x3x4 2x4", "i8", "i8", "f32"), ""),
        ("linalg.mmt4d", tensors("2x3x1x2 1x3x2x2 2x1x1x2", "i32"), ""),
        ("linalg.dot", tensors("5 5 .", "f32"), ""),
        ("linalg.fill", ["i32", "tensor<2x2xi32>"], ""),
        ("linalg.fill_rng_2d", ["f64", "f64", "i32", "tensor<2x3xf32>"], ""),
        ("linalg.copy", tensors("3 3", "i8", "f32"), ""),
        ("linalg.select", tensors("4 4 4 4", "i1", "i8"), ""),
        ("linalg.transpose", tensors("2x3x4 3x4x2", "i32"), "permutation = [1, 2, 0]"),
        ("linalg.broadcast", tensors("3 2x3x2", "i32"), "dimensions = [0, 2]"),
        ("linalg.map { arith.subi }", tensors("3 3 3", "i8"), ""),
        *[(f"linalg.reduce {{ arith.{name} }}", tensors("3x2x5 2", "i8"), "dimensions = [0, 2]") for name in ("muli", "subi", "minui", "xori")],
        (generic(maps("i, j", "j, i", "i"), "pr", ""), tensors("5x3 3", "i32"), body("xt", subtract)),
        (generic(maps("i, j", "j, i", "i"), "pr", ""), tensors("5x3 3", "i32"), body("xt", horner)),
        (generic(maps("i, j", "i, j", "i"), "pr", ""), tensors("3x5 3", "i32"), body("xt", indexed)),
        (generic(maps("i, j", "i, j", "j"), "rp", ""), tensors("3x5 5", "i32"), body("xt", branching)),
        (generic(maps("i, j", "i, j", "i + j"), "pp", ""), tensors("3x4 7", "i32"), body("xt", subtract)),
        (generic(maps("i", "i", "i floordiv 2"), "p", ""), tensors("6 4", "i32"), body("xt", subtract)),
        (generic(maps("i", "4 - i, i mod 2", "i, i"), "p", ""), tensors("5x2 4x4", "i32"), body("xt", subtract)),
        (generic(maps("i", "6 - i * 2, 1", "i, 0"), "p", ""), tensors("7x2 4x2", "i32"), body("xt", subtract)),
    ]  # fmt: skip
    for kind, arity in ARITY.items():
        if kind != "select":
            types = tensors("4 " * (arity + 1), "i8" if "signed" in kind else "f32")
            cases.append((f"linalg.elementwise kind=#linalg.elementwise_kind<{kind}>", types, ""))
    assert_prints_as_mlir(printing(cases))


@settings(max_examples=25)
@given(convolution_programs())
def test_blocks_of_any_size_give_the_same_values(program):
    numbers = np.random.default_rng(0)
    types = program.body.block.first.function_type.inputs
    inputs = [numbers.integers(-9, 9, getattr(found, "shape", ())) for found in types]
    outcomes = []
    for limit in 2**22, 24:
        arrays = [array.astype({"i8": "i1", "i32": "i4", "f32": "f4"}[str(getattr(t, "element_type", t))]) for array, t in zip(inputs, types, strict=True)]  # fmt: skip
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(structured, "_BLOCK_ELEMENTS", limit)
            outcomes.append([array.tolist() for array in (*run(program, *arrays), *arrays)])
    assert outcomes[0] == outcomes[1]


def test_a_real_convolution_takes_few_steps():
    text = function("linalg.conv_2d_nchw_fchw", *tensors("1x16x30x30 8x16x3x3 1x8x28x28", "f32"))
    numbers = np.random.default_rng(0)
    image, kernel = (numbers.integers(-4, 5, shape).astype(np.float32) for shape in ((1, 16, 30, 30), (8, 16, 3, 3)))
    wanted = np.tensordot(kernel, sliding_window_view(image, (3, 3), (2, 3)), ((1, 2, 3), (1, 4, 5))).swapaxes(0, 1)
    (found,) = run(parse_module(text), image, kernel, np.zeros_like(wanted), max_steps=400)
    assert (found == wanted).all()


def test_small_floats_round_at_every_step():
    ones = np.ones(300, ml_dtypes.bfloat16)
    (total,) = run(
        parse_module(function("linalg.dot", *tensors("300 300 .", "bf16"))), ones, ones, np.zeros((), ones.dtype)
    )
    assert total == 256


@pytest.mark.parametrize(("element", "big"), [("i5", 15), ("i64", 2**62 + 1), ("i100", 2**98 + 1)])
def test_sums_of_products_wrap_at_any_width(element, big):
    found = compute(function("linalg.dot", *tensors("3 3 .", element)), [big] * 3, [big, 3, -1], 1)
    assert found == [parse_type(element).wrap(big * big + 2 * big + 1)]


@pytest.mark.parametrize("op", ["linalg.conv_1d", "linalg.pooling_nwc_max"])
def test_poison_reaches_only_the_windows_that_read_it(op):
    image, kernel, init = tensors("5 2 4" if "conv" in op else "1x5x1 2 1x4x1", "i32")
    offsets, sizes = ("0", "4") if "conv" in op else ("0, 0, 0", "1, 4, 1")
    text = f"""func.func @f(%part: {init}, %k: {kernel}) -> {init} {{
      %e = tensor.empty() : {image}
      %x = tensor.insert_slice %part into %e[{offsets}] [{sizes}] [{offsets.replace("0", "1")}] : {init} into {image}
      %y = {op} ins(%x, %k : {image}, {kernel}) outs(%part : {init}) -> {init}
      return %y : {init}
    }}"""
    (found,) = run(parse_module(text), np.ones(parse_type(init).shape, np.int32), [1, 1])
    assert found.mask.ravel().tolist() == [False, False, False, True]


def test_an_init_is_poison_only_where_it_is_read_or_left():
    def on_empty(written, text):
        op = generic(
            maps("i", "i", written), "p", f"ins(%a : tensor<2xi32>) outs(%e : tensor<?xi32>) {body('xt', text)}"
        )
        return f"func.func @f(%a: tensor<2xi32>, %n: index) -> tensor<?xi32> {{\n%e = tensor.empty(%n) : tensor<?xi32>\n%y = {op} -> tensor<?xi32>\nreturn %y : tensor<?xi32>\n}}"

    assert compute(on_empty("i * 2", "%r = arith.addi %x, %x : i32"), [1, 2], 3) == [[2, None, 4]]
    assert compute(on_empty("i", "%r = arith.addi %x, %t : i32"), [1, 2], 2) == [[None, None]]


def test_overlapping_buffers_see_each_write_in_order():
    low, high = "memref<4xi32, strided<[1]>>", "memref<4xi32, strided<[1], offset: 1>>"
    text = f"""func.func @f(%m: memref<5xi32>) {{
      %low = memref.subview %m[0] [4] [1] : memref<5xi32> to {low}
      %high = memref.subview %m[1] [4] [1] : memref<5xi32> to {high}
      linalg.add ins(%low, %high : {low}, {high}) outs(%high : {high})
      return
    }}"""
    run(parse_module(text), buffer := np.arange(1, 6, dtype=np.int32))
    assert buffer.tolist() == [1, 3, 6, 10, 15]


def test_two_results_are_computed_from_the_old_values():
    swap = "outs(%a, %b : memref<2xi32>, memref<2xi32>) { ^bb0(%x: i32, %y: i32): linalg.yield %y, %x : i32, i32 }"
    text = (
        f"func.func @f(%a: memref<2xi32>, %b: memref<2xi32>) {{\n{generic(maps('i', 'i', 'i'), 'p', swap)}\nreturn\n}}"
    )
    run(parse_module(text), a := np.array([1, 2], np.int32), b := np.array([3, 4], np.int32))
    assert (a.tolist(), b.tolist()) == ([3, 4], [1, 2])


GATHER = function(
    generic(maps("i", "i", "i"), "p", ""),
    *tensors("3 3", "i32"),
    body=body("xt", "%i = arith.index_cast %x : i32 to index\n%r = tensor.extract %x1[%i] : tensor<3xi32>"),
)


def test_a_body_may_gather():
    assert compute(GATHER, [2, 0, 2], [7, 8, 9]) == [[9, 7, 9]]


@pytest.mark.parametrize(
    ("text", "inputs", "message"),
    [
        (function("linalg.dot", *tensors("? ? .", "i32")), ([1], [1, 2], 0), "needs operand 1 to have shape 1, not 2"),
        (function("linalg.conv_1d", *tensors("? ? ?", "i32")), ([1, 2],) * 3, "out of bounds at index 2 of dim 0 of operand 0"),
        (function("linalg.div", *tensors("2 2 2", "i32")), ([1, 2], [1, 0], [0, 0]), "zero"),
        (GATHER, ([0, -1, 0], [7, 8, 9]), "'tensor.extract' is out of bounds at index -1"),
    ],
)  # fmt: skip
def test_undefined_behaviour_is_reported(text, inputs, message):
    with pytest.raises(UndefinedBehaviorError, match=message):
        compute(text, *inputs)


def test_an_empty_loop_leaves_the_init():
    nothing = np.zeros(0, np.int32)
    assert compute(function("linalg.dot", *tensors("? ? .", "i32")), nothing, nothing, 5) == [5]


def test_a_reduction_that_is_larger_than_the_memory_budget_runs_in_blocks():
    text = function("linalg.conv_1d", *tensors("1999 1000 1000", "i8", "i8", "i32"))
    assert compute(text, [1] * 1999, [2] * 1000, [0] * 1000, max_bytes=2**20) == [[2000] * 1000]


def test_a_huge_op_is_refused_at_once():
    text = """func.func @f(%y: tensor<f32>) -> tensor<f32> {
      %x = arith.constant dense<1.0> : tensor<1000000xf32>
      %z = OP ins(%x, %x : tensor<1000000xf32>, tensor<1000000xf32>) outs(%y : tensor<f32>) BODY -> tensor<f32>
      return %z : tensor<f32>
    }""".replace("OP", generic(maps("i, j", "i", "j", ""), "rr", ""))
    for inner in "%r = arith.subf %a, %t : f32", "%m = arith.mulf %a, %b : f32\n%r = arith.addf %m, %t : f32":
        with pytest.raises(BudgetError, match="steps"):
            compute(text.replace("BODY", body("abt", inner, "f32")), 0.0)


def test_softmax_does_not_overflow():
    text = function("linalg.softmax dimension(0)", *tensors("2x2 2x2", "f32"))
    (found,) = compute(text, [[1000.0, 0.0], [1000.0, np.log(3)]], [[0.0] * 2] * 2)
    np.testing.assert_allclose(found, [[0.5, 0.25], [0.5, 0.75]], 1e-6)


def test_pack_pads_and_permutes_and_unpack_undoes_it():
    plain, packed = "tensor<3x4xi32>", "tensor<2x2x2x2xi32>"
    tiling = "outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 2]"
    text = f"""func.func @f(%x: {plain}, %pad: i32) -> ({packed}, {plain}) {{
      %e = tensor.empty() : {packed}
      %p = linalg.pack %x padding_value(%pad : i32) {tiling} into %e : {plain} -> {packed}
      %u = linalg.unpack %p {tiling} into %x : {packed} -> {plain}
      return %p, %u : {packed}, {plain}
    }}"""
    given = np.arange(12).reshape(3, 4).tolist()
    assert compute(text, given, -1) == [
        [[[[0, 4], [1, 5]], [[8, -1], [9, -1]]], [[[2, 6], [3, 7]], [[10, -1], [11, -1]]]],
        given,
    ]


def beside_a_maximum(second, size, returned="%r#0"):
    """A reduction with two results. `second` makes `%next` from the term `%a` and the totals `%most` and `%other`."""
    return f"""func.func @f(%x: tensor<{size}xi32>, %y: tensor<i32>) -> tensor<i32> {{
      %r:2 = {generic(maps("i", "i", "", ""), "r", "")}
          ins(%x : tensor<{size}xi32>) outs(%y, %y : tensor<i32>, tensor<i32>) {{
      ^bb0(%a: i32, %most: i32, %other: i32):
        %new = arith.maxsi %a, %most : i32
        {second}
        linalg.yield %new, %next : i32, i32
      }} -> (tensor<i32>, tensor<i32>)
      return {returned} : tensor<i32>
    }}"""


def test_an_unused_result_does_not_fix_the_order_of_a_reduction():
    text = beside_a_maximum("%next = arith.subi %most, %other : i32", 50_000)
    assert run(parse_module(text), np.arange(50_000, dtype=np.int32), 0, max_steps=5000)[0] == 49_999


def test_an_unused_result_is_worked_out_if_a_used_one_reads_it():
    text = beside_a_maximum("%next = arith.addi %most, %other : i32", 3, returned="%r#1")
    assert compute(text, [5, 2, 9], 0) == [0 + 5 + 5]


def test_a_division_is_undefined_though_only_an_unused_result_needs_it():
    text = beside_a_maximum("%next = arith.divsi %other, %most : i32", 2)
    assert compute(text, [4, 7], 1) == [7]
    with pytest.raises(UndefinedBehaviorError, match="zero"):
        compute(text, [0, 7], -1)
