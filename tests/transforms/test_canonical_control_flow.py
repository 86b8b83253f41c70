import pytest

from shapedtypes.rewrite import observe
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize
from tests.control_flow_programs import count_of, function

MUL, STORE = "arith.muli %x, %y : i32", "memref.store %x, %m[%c0] : memref<2xi32>"
PRODUCT = f"{{ %p = {MUL} scf.yield %p : i32 }}"
SELECTOR = "%j = arith.index_cast %x : i32 to index"
REDUCE = "scf.reduce(%p : i32) { ^a(%a: i32, %b: i32): %d = arith.subi %a, %b : i32 %e = arith.muli %d, %p : i32 scf.reduce.return %e : i32 }"
TWO_SUMS = """%r, %unused = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {{
      %p = arith.addi %a, %y : i32
      %q = arith.addi %b, %p : i32
      {}
      scf.yield %p, %q : i32, i32
    }}"""
FORALL = """%t = tensor.from_elements %x, %y, %x : tensor<3xi32>
    %u = scf.forall (%i) = (1) to ({}) step (1) shared_outs(%o = %t) -> tensor<3xi32> {{
      %part = tensor.extract_slice %o[%i] [1] [1] : tensor<3xi32> to tensor<1xi32>
      %square = arith.muli %part, %part : tensor<1xi32>
      scf.forall.in_parallel {{ tensor.parallel_insert_slice %square into %o[%i] [1] [1] : tensor<1xi32> into tensor<3xi32> }}
    }}
    %r = tensor.extract %u[%c1] : tensor<3xi32>"""


def control_flow_left(body):
    """The scf and cf ops that are left, other than terminators of regions, each with its number of results."""
    after = assert_preserved(function(body), canonicalize)
    ops = [op for op in after.walk() if op.name.startswith(("scf.", "cf.")) and (op.successors or not op.is_terminator)]
    return " ".join(f"{op.name}{f':{len(op.results)}' if op.results else ''}" for op in ops)


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"%r = scf.execute_region -> i32 {PRODUCT}", ""),
        (f"%r = scf.execute_region -> i32 {{ cf.cond_br %false, ^a, ^b ^a: scf.yield %x : i32 ^b: %p = {MUL} scf.yield %p : i32 }}", ""),
        (f"%r = scf.if %true -> i32 {PRODUCT} else {{ scf.yield %x : i32 }}", ""),
        (f"%r = scf.if %false -> i32 {PRODUCT} else {{ scf.yield %x : i32 }}", ""),
        (f"%r = scf.if %c -> i32 {PRODUCT} else {{ scf.yield %x : i32 }}", "scf.if:1"),
        ("%r = scf.if %c -> i32 { scf.yield %y : i32 } else { scf.yield %x : i32 }", ""),
        (f"scf.if %false {{ {STORE} }} %r = {MUL}", ""),
        (f"%r, %s = scf.if %c -> (i32, i32) {{ {STORE} scf.yield %y, %x : i32, i32 }} else {{ scf.yield %y, %y : i32, i32 }}", "scf.if"),
        (f"%r = scf.index_switch %c2 -> i32 case 1 {{ scf.yield %x : i32 }} case 2 {PRODUCT} default {{ scf.yield %y : i32 }}", ""),
        (f"%r = scf.index_switch %c3 -> i32 case 1 {{ scf.yield %x : i32 }} default {PRODUCT}", ""),
        (f"{SELECTOR} %r = scf.index_switch %j -> i32 default {PRODUCT}", ""),
        (f"{SELECTOR} %s, %r = scf.index_switch %j -> i32, i32 case 1 {{ scf.yield %x, %y : i32, i32 }} default {{ scf.yield %y, %x : i32, i32 }}", "scf.index_switch:1"),
        (f"%r = scf.for %i = %x to %x step %k1 iter_args(%a = %y) -> i32 : i32 {PRODUCT}", ""),
        (f"%r = scf.for %i = %k3 to %k1 step %k1 iter_args(%a = %y) -> i32 : i32 {PRODUCT}", ""),
        (f"%n = arith.constant -1 : i32 %r = scf.for unsigned %i = %n to %k1 step %k1 iter_args(%a = %y) -> i32 : i32 {PRODUCT}", ""),
        (f"%n = arith.constant -1 : i32 %r = scf.for %i = %n to %k1 step %k1 iter_args(%a = %y) -> i32 : i32 {PRODUCT}", "scf.for:1"),
        ("%r = scf.for %i = %k1 to %k3 step %k2 iter_args(%a = %y) -> i32 : i32 { %s = arith.subi %a, %i : i32 scf.yield %s : i32 }", ""),
        ("%r = scf.for %i = %k0 to %k3 step %k1 iter_args(%a = %y) -> i32 : i32 { scf.yield %x : i32 }", ""),
        ("%r = scf.for %i = %k0 to %k3 step %k1 iter_args(%a = %y) -> i32 : i32 { scf.yield %i : i32 }", "scf.for:1"),
        ("%r, %s:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %same = %y, %reset = %x, %unread = %x) -> (i32, i32, i32, i32) { %p = arith.muli %a, %same : i32 %q = arith.subi %p, %reset : i32 %zero = arith.muli %unread, %k0 : i32 %t = arith.addi %q, %zero : i32 scf.yield %t, %same, %x, %p : i32, i32, i32, i32 }", "scf.for:1"),
        (TWO_SUMS.format(""), "scf.for:1"),
        (TWO_SUMS.format("scf.if %c { memref.store %q, %m[%c0] : memref<2xi32> }"), "scf.for:2 scf.if"),
        ("%r, %s = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) { scf.yield %b, %a : i32, i32 }", "scf.for:2"),
        (f"%r = scf.while (%a = %x) : (i32) -> i32 {{ {STORE} scf.condition(%false) %a : i32 }} do {{ ^a(%b: i32): scf.yield %y : i32 }}", ""),
        ("%r, %s:2 = scf.while (%a = %k0, %step = %k1) : (i32, i32) -> (i32, i32, i32) { %go = arith.cmpi slt, %a, %k3 : i32 scf.condition(%go) %a, %step, %a : i32, i32, i32 } do { ^a(%b: i32, %by: i32, %unread: i32): %n = arith.addi %b, %by : i32 scf.yield %n, %by : i32, i32 }", "scf.while:1"),
        ("%n, %r, %s = scf.while (%i = %k0, %a = %x, %b = %y) : (i32, i32, i32) -> (i32, i32, i32) { %go = arith.cmpi slt, %i, %k3 : i32 scf.condition(%go) %i, %a, %b : i32, i32, i32 } do { ^a(%j: i32, %p: i32, %q: i32): %k = arith.addi %j, %k1 : i32 scf.yield %k, %q, %p : i32, i32, i32 }", "scf.while:3"),
        (f"%r = scf.parallel (%i, %j) = (%c0, %c2) to (%c3, %c2) step (%c1, %c1) init (%y) -> i32 {{ %p = {MUL} {REDUCE} }}", ""),
        (f"%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c2) step (%c3, %c1) init (%y) -> i32 {{ %p = {MUL} {REDUCE} }}", ""),
        (FORALL.format("%c1"), ""),
        (FORALL.format("%c2"), ""),
        (FORALL.format("%c3"), "scf.forall:1"),
        (f'cf.assert %true, "holds" %r = {MUL}', ""),
        ("cf.cond_br %true, ^a(%x : i32), ^b ^b: cf.br ^a(%y : i32) ^a(%r: i32):", ""),
        ("cf.cond_br %c, ^a(%x : i32), ^a(%y : i32) ^a(%r: i32):", ""),
        (f"cf.cond_br %c, ^a(%x : i32), ^b ^b: {STORE} cf.br ^d ^d: cf.br ^a(%y : i32) ^a(%r: i32):", "cf.cond_br cf.br"),
        ("cf.switch %k2 : i32, [default: ^a(%x : i32), 1: ^a(%k3 : i32), 2: ^a(%y : i32)] ^a(%r: i32):", ""),
        ("cf.switch %x : i32, [default: ^a(%y : i32), 1: ^a(%y : i32)] ^a(%r: i32):", ""),
        ("cf.switch %x : i32, [default: ^a(%y : i32), 1: ^a(%y : i32), 2: ^a(%k0 : i32)] ^a(%r: i32):", "cf.switch"),
    ],
)  # fmt: skip
def test_control_flow_is_simplified(body, left):
    assert control_flow_left(f"{body}\nreturn %r : i32") == left


def test_the_constant_bounds_of_a_forall_become_numbers():
    canonicalize(module := parse_module(function(FORALL.format("%c3") + " return %r : i32")))
    assert "scf.forall (%i) = (1) to (3) step (1)" in str(module)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ('cf.assert %false, "fails"', "cf.assert"),
        (f"scf.forall (%i) in (1) {{ {STORE} }} {{mapping = [#gpu.thread<x>]}}", "scf.forall"),
        (f"scf.for %i = %c0 to %c1 step %c0 {{ {STORE} }}", "scf.for"),
        (f"scf.index_switch %c0 default {{ ^a(%q: i32): {STORE} }}", "scf.index_switch"),
    ],
)
def test_what_cannot_be_shown_needless_stays(body, name):
    canonicalize(module := parse_module(function(f"{body} return %x : i32")))
    assert count_of(module, name) == 1


def test_a_chain_of_values_that_settle_one_by_one_costs_no_copy_of_the_loop_for_each():
    count, authors = 20, []
    types = ", ".join(["i32"] * count)
    steps = "".join(
        f"%d{n} = arith.subi %a{n - 1}, %x : i32 %s{n} = arith.addi %a{n}, %d{n} : i32\n" for n in range(1, count)
    )
    module = parse_module(f"""func.func @f(%x: i32, %n: index) -> ({types}) {{
      %c1 = arith.constant 1 : index
      %r:{count} = scf.for %i = %c1 to %n step %c1 iter_args({", ".join(f"%a{n} = %x" for n in range(count))}) -> ({types}) {{
        %s0 = arith.ori %a0, %a0 : i32 {steps}
        scf.yield {", ".join(f"%s{n}" for n in range(count))} : {types} }}
      return {", ".join(f"%r#{n}" for n in range(count))} : {types} }}""")
    with observe(lambda change: authors.append(change.author)):
        canonicalize(module)
    assert f"return {', '.join(['%x'] * count)} :" in str(module)
    assert authors.count("pattern 'drop_needless_values'") == 1
