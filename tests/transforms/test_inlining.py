from functools import partial

import pytest

from shapedtypes.dialects import arith, func
from shapedtypes.ir import CallSiteLocation, NamedLocation, verify
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import inline, unroll_loops
from shapedtypes.types.limits import MAX_REGION_DEPTH
from tests.control_flow_programs import count_of, function, value_names
from tests.mlir import mlir_each
from tests.running import LOWERING, compute

ADD = 'func.func private @g(%a: i32) -> i32 { %sum = arith.addi %a, %a : i32 loc("sum") return %sum : i32 }\n'
BRANCHING = """func.func private @g(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %less = arith.cmpi slt, %a, %zero : i32
  cf.cond_br %less, ^negate(%a : i32), ^keep
^negate(%b: i32):
  %negated = arith.subi %zero, %b : i32
  return %negated : i32
^keep:
  return %a : i32
}
"""
CALL = '%r = func.call @g(%x) : (i32) -> i32 loc("call")'
CALLER = function(f"{CALL} return %r : i32")


def inlined(text, **options):
    inline(module := parse_module(text), **options)
    verify(module)
    return module


def symbols(module):
    return [op.sym_name for op in module.walk(func.FuncOp)]


def chain(length, visibility, calls=1):
    """`@f0` adds one and calls `@f1` some number of times, and so on."""
    texts = []
    for n in range(length):
        steps = [f"%{k + 1} = call @f{n + 1}(%{k}) : (i32) -> i32" for k in range(calls * (n + 1 < length))]
        body = (
            f"%one = arith.constant 1 : i32 %0 = arith.addi %a, %one : i32 {' '.join(steps)} return %{len(steps)} : i32"
        )
        texts.append(f"func.func {visibility if n else ''} @f{n}(%a: i32) -> i32 {{ {body} }}")
    return "\n".join(texts)


def test_a_copy_has_a_suffix_and_a_call_site_location():
    after = assert_preserved(ADD + CALLER, inline)
    (add,) = after.walk(arith.AddIOp)
    assert add.result.name == "sum.inline"
    assert add.location is CallSiteLocation(NamedLocation("sum"), NamedLocation("call"))
    assert symbols(after) == ["f"]


def test_unrolling_adds_its_suffix_to_that_of_inlining():
    loop = f"%s = scf.for %i = %c0 to %c2 step %c1 iter_args(%v = %x) -> i32 {{ {CALL.replace('%x', '%v')} scf.yield %r : i32 }}"
    after = assert_preserved(ADD + function(f"{loop} return %s : i32"), inline, unroll_loops)
    assert value_names(after)[-2:] == ["sum.inline.unroll0", "sum.inline.unroll1"]


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        (f"{CALL} %q = call @g(%y) : (i32) -> i32 %s = arith.subi %r, %q : i32 return %s : i32", 0),
        (f"%s = scf.execute_region -> i32 {{ {CALL} scf.yield %r : i32 }} return %s : i32", 0),
        (f"%s = scf.if %c -> i32 {{ {CALL} scf.yield %r : i32 }} else {{ scf.yield %y : i32 }} return %s : i32", 1),
    ],
)
def test_several_blocks_are_inlined_where_the_region_allows_them(body, calls):
    after = assert_preserved(BRANCHING + function(body), inline)
    assert count_of(after, "func.call") == calls
    assert symbols(after) == ["g"] * calls + ["f"]


@pytest.mark.parametrize(
    "program",
    [
        ADD.replace("-> i32 {", "-> i32 attributes {no_inline} {") + CALLER,
        ADD + CALLER.replace("@g(%x)", "@g(%x) {no_inline}"),
        ADD + function(f'"my.region"() ({{ {CALL} }}) : () -> () return %x : i32'),
        "func.func private @g(i32) -> i32\n" + CALLER,
        'func.func private @g(%a: i32) -> i32 { "my.return"(%a) : (i32) -> () }' + CALLER,
        f"func.func private @g(%x: i32) -> i32 {{ {CALL} return %r : i32 }}" + CALLER,
        f"func.func private @h(%x: i32) -> i32 {{ {CALL} return %r : i32 }}"
        f"func.func private @g(%x: i32) -> i32 {{ {CALL.replace('@g', '@h')} return %r : i32 }}" + CALLER,
    ],
    ids=["no_inline callee", "no_inline call", "unknown op", "no body", "unknown terminator", "recursive", "mutual"],
)
def test_calls_that_must_stay_do(program):
    assert str(inlined(program)) == str(parse_module(program))


def test_a_recursive_function_still_has_other_calls_inlined():
    module = inlined(ADD + f"func.func @f(%x: i32) -> i32 {{ {CALL} %s = call @f(%r) : (i32) -> i32 return %s : i32 }}")
    assert [call.callee for call in module.walk(func.CallOp)] == ["f"]


@pytest.mark.parametrize(
    ("visibility", "other"),
    [
        ("", ""),
        ("nested", ""),
        ("private", "%f = func.constant @g : (i32) -> i32"),
        ("private", '"my.table"() {entries = [{target = @g}]} : () -> ()'),
        ("private", '"my.op"() <{target = #my.reference<@g>}> : () -> ()'),
        ("private", f"%x = arith.constant 1 : i32 {CALL}"),
    ],
)
def test_a_function_that_others_may_refer_to_stays(visibility, other):
    module = inlined(ADD.replace("private", visibility) + CALLER + other)
    assert symbols(module) == ["g", "f"]
    assert count_of(module, "arith.addi") == 2


def test_each_module_has_its_own_functions():
    inner = ADD.replace("addi", "muli") + CALLER
    after = assert_preserved(f"{ADD}{CALLER} module {{ {inner} }}", inline)
    assert [op.name for op in after.walk() if op.name in ("arith.addi", "arith.muli")] == ["arith.addi", "arith.muli"]


def test_a_chain_of_calls_costs_its_length_and_can_be_read_back():
    module = inlined(chain(1200, "private"), max_ops=0)
    assert symbols(module) == ["f0"]
    assert compute(print_ir(module, debug_info=True), 0) == [1200]
    assert max(len(name or "") for name in value_names(module)) == len("one.inline_1197")


@pytest.mark.parametrize("visibility", ["private", ""])
def test_the_budget_stops_exponential_growth(visibility):
    assert_preserved(chain(7, visibility, calls=2), partial(inline, max_ops=100))
    text = chain(60, visibility, calls=2)
    before = sum(1 for _ in parse_module(text).walk())
    assert before < sum(1 for _ in inlined(text, max_ops=1000).walk()) <= 2 * before + 1000


@pytest.mark.parametrize(("around", "calls"), [(MAX_REGION_DEPTH - 52, 0), (MAX_REGION_DEPTH - 51, 1)])
def test_regions_are_never_nested_past_the_limit(around, calls):
    def nest(depth, text):
        return f"(%c: i1) {{ {'scf.if %c {' * depth} {text} {'}' * depth} return }}"

    text = f"func.func private @g{nest(50, '')} func.func @f{nest(around, 'func.call @g(%c) : (i1) -> ()')}"
    assert count_of(inlined(text), "func.call") == calls


@pytest.mark.parametrize(
    "program",
    [
        ADD + CALLER.replace("@g(%x)", "@g(%x) {my.device = 1}"),
        ADD + CALLER.replace("@g(%x)", "@g(%x) {arg_attrs = [{llvm.signext}]}"),
        ADD.replace("-> i32 {", '-> i32 attributes {passthrough = ["noinline"]} {') + CALLER,
        ADD.replace("-> i32 {", "-> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {") + CALLER,
        ADD.replace("%a: i32", "%a: i32 {my.sharding = 2}") + CALLER,
        ADD.replace("-> i32 {", "-> (i32 {my.sharding = 2}) {") + CALLER,
    ],
)
def test_a_call_stays_if_it_or_its_function_has_attributes(program):
    assert str(inlined(program)) == str(parse_module(program))


def test_a_function_with_a_c_interface_is_inlined_and_stays():
    module = inlined(ADD.replace("-> i32 {", "-> i32 attributes {llvm.emit_c_interface} {") + CALLER)
    assert (symbols(module), count_of(module, "func.call")) == (["g", "f"], 0)


def load(index):
    map = "affine_map<()[s0] -> (s0)>"
    return (
        f'%v = "affine.load"(%m, {index}) <{{map = {map}}}> : (memref<?xindex>, index) -> index vector.print %v : index'
    )


def passing(argument, body, around="scf.for %i = %n to %n step %n { CALL }"):
    call = f"%k = arith.addi %n, %n : index %q = arith.divsi %n, %n : index func.call @g(%m, {argument}) : (memref<?xindex>, index) -> ()"
    return f"""func.func private @g(%m: memref<?xindex>, %a: index) {{ %c0 = arith.constant 0 : index {body} return }}
        func.func @f(%m: memref<?xindex>, %n: index) {{ {around.replace("CALL", call)} return }}"""


def test_an_affine_op_is_inlined_only_where_its_indices_stay_symbols():
    loaded = "%s = memref.load %m[%a] : memref<?xindex>" + load("%s")
    size = "%s = memref.dim %m, %c0 : memref<?xindex>" + load("%s")
    loop = f""""affine.for"(%a) <{{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<()[s0] -> (s0)>,
        step = 1 : index, operandSegmentSizes = array<i32: 0, 1, 0>}}> ({{ ^bb0(%j: index):
        {load("%j").replace("()[s0] -> (s0)", "(d0) -> (d0)")} "affine.yield"() : () -> () }}) : (index) -> ()"""
    calls_left = {
        passing("%i", load("%a")): 1,
        passing("%q", load("%a")): 1,
        passing("%i", loop): 1,
        passing("%n", loaded): 1,
        passing("%n", loaded, "scf.execute_region { CALL scf.yield }"): 1,
        passing("%n", size, "scf.for %i = %n to %n step %n iter_args(%b = %m) -> memref<?xindex> { CALL scf.yield %b : memref<?xindex> }").replace("@g(%m, ", "@g(%b, "): 1,
        passing("%n", loaded, "CALL"): 0,
        passing("%n", load("%a")): 0,
        passing("%k", loop): 0,
        passing("%i", load("%c0")): 0,
        passing("%i", size): 0,
    }  # fmt: skip
    modules = [inlined(text) for text in calls_left]
    assert [count_of(module, "func.call") for module in modules] == list(calls_left.values())
    assert all(mlir_each([*calls_left, *map(print_ir, modules)]))


def test_no_loop_is_inlined_into_an_alloca_scope_where_mlir_cannot_lower_it():
    printing = "vector.print %a : index"
    bodies = f"scf.for %j = %c0 to %a step %a {{ {printing} }}", "memref.store %a, %m[%c0] : memref<?xindex>"
    modules = [inlined(passing("%n", body, "memref.alloca_scope { CALL }")) for body in bodies]
    assert [count_of(module, "func.call") for module in modules] == [1, 0]
    assert all(mlir_each([print_ir(module) for module in modules], *LOWERING))
