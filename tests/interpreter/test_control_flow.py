import re

import numpy as np
import pytest

from shapedtypes.interpreter import BudgetError, UndefinedBehaviorError
from tests.control_flow_programs import CONSTANTS, SIGNATURE, function, random_program
from tests.running import assert_prints_as_mlir, compute


def main(body):
    return f"func.func @main() {{\n{CONSTANTS}\n{body}\nreturn\n}}"


def run_body(body, **options):
    return compute(function(f"{body} return %x : i32"), 5, 7, np.zeros(2, np.int32), True, **options)


def test_random_programs_print_what_mlirs_code_does():
    programs, calls = [], []
    for seed in range(12):
        programs.append(re.sub(r"@f(\d)", rf"@f{seed}_\1", random_program(seed)))
        calls.append(f"""scf.execute_region {{
            %x = arith.constant {seed * 7919 - 40000} : i32
            %r = func.call @f{seed}_0(%x, %k3, %m) : {SIGNATURE}
            vector.print %r : i32
            %kept = vector.load %m[%c0] : memref<2xi32>, vector<2xi32>
            vector.print %kept : vector<2xi32>
            scf.yield }}""")
    buffer = "%m = memref.alloca() : memref<2xi32> linalg.fill ins(%k2 : i32) outs(%m : memref<2xi32>)"
    assert_prints_as_mlir("\n".join([*programs, main("\n".join([buffer, *calls]))]))


def test_edge_cases_print_what_mlirs_code_does():
    body = """
        %low = arith.constant 126 : i8
        %high = arith.constant 131 : i8
        %two = arith.constant 2 : i8
        scf.for unsigned %i = %low to %high step %two : i8 { vector.print %i : i8 }
        scf.for %i = %low to %high step %two : i8 { vector.print %i : i8 }
        %minus = arith.constant -3 : index
        scf.parallel (%i, %j) = (%minus, %c0) to (%c2, %c2) step (%c3, %c1) {
          %sum = arith.addi %i, %j : index
          %signed = arith.index_cast %sum : index to i32
          vector.print %signed : i32
        }
        scf.index_switch %minus case -3 { vector.print %k1 : i32 scf.yield } default { vector.print %k2 : i32 }
        %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
        %u:2 = scf.forall (%i, %j) = (0, 0) to (%c2, 3) step (1, 2) shared_outs(%a = %t, %b = %t) -> (tensor<2x3xi32>, tensor<2x3xi32>) {
          %part = tensor.extract_slice %a[%i, %j] [1, 1] [1, 1] : tensor<2x3xi32> to tensor<i32>
          %square = arith.muli %part, %part : tensor<i32>
          scf.forall.in_parallel { tensor.parallel_insert_slice %square into %a[%i, %j] [1, 1] [1, 1] : tensor<i32> into tensor<2x3xi32> }
        }
        %first = vector.transfer_read %u#0[%c0, %c0], %k0 : tensor<2x3xi32>, vector<2x3xi32>
        %second = vector.transfer_read %u#1[%c0, %c0], %k0 : tensor<2x3xi32>, vector<2x3xi32>
        vector.print %first : vector<2x3xi32>
        vector.print %second : vector<2x3xi32>
        cf.switch %high : i8, [default: ^a(%k0 : i32), 131: ^a(%k1 : i32), 3: ^a(%k2 : i32)]
      ^a(%taken: i32):
        vector.print %taken : i32"""
    assert_prints_as_mlir(main(body), ["--convert-elementwise-to-linalg"])


@pytest.mark.parametrize(
    "body",
    [
        "scf.if %flag { }",
        "scf.index_switch %index default { }",
        "scf.for %i = %c0 to %index step %c1 { }",
        "scf.while : () -> () { scf.condition(%flag) } do { scf.yield }",
        "scf.parallel (%i) = (%index) to (%c1) step (%c1) { }",
        "scf.forall (%i) in (%index) { }",
        'cf.assert %flag, "unknown"',
        "cf.cond_br %flag, ^a, ^a ^a:",
        "cf.switch %flag : i1, [default: ^a] ^a:",
    ],
)
def test_control_cannot_depend_on_poison(body):
    with pytest.raises(UndefinedBehaviorError, match=f"'{body.split()[0]}' .* poison"):
        run_body(f"%flag = ub.poison : i1 %index = ub.poison : index {body}")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('cf.assert %false, "out of cheese"', "<text>:12:1: error: 'cf.assert' failed: out of cheese"),
        ("scf.for %i = %c0 to %c1 step %c0 { }", "by 0, which is not positive"),
        ("%top = arith.constant 2147483647 : i32 scf.for %i = %k1 to %top step %top : i32 { }", "overflows"),
        ("scf.forall (%i) = (0) to (1) step (-1) { }", "step -1, which is not positive"),
        (
            "%r = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %m) -> memref<2xi32> { %b = memref.alloca() : memref<2xi32> scf.yield %b : memref<2xi32> } memref.store %x, %r[%c0] : memref<2xi32>",
            "after its memory was freed",
        ),
    ],
)
def test_undefined_behaviour_is_reported(body, message):
    with pytest.raises(UndefinedBehaviorError, match=message):
        run_body(body)


def test_an_assertion_in_a_structured_op_tests_every_element():
    program = """func.func @f(%t: tensor<3xi1>) -> tensor<3xi1> {
      %r = linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%t : tensor<3xi1>) {
      ^bb0(%a: i1):
        cf.assert %a, "one is false"
        linalg.yield %a : i1
      } -> tensor<3xi1>
      return %r : tensor<3xi1>
    }"""
    assert compute(program, [True] * 3) == [[True] * 3]
    with pytest.raises(UndefinedBehaviorError, match="one is false"):
        compute(program, [True, False, True])


@pytest.mark.parametrize(
    "body",
    [
        "cf.br ^a ^a: cf.br ^a ^b:",
        "scf.while : () -> () { scf.condition(%true) } do { scf.yield }",
        "%top = arith.constant 0x7fffffffffffffff : index scf.for %i = %c0 to %top step %c1 { }",
        "scf.forall (%i, %j) in (0x7fffffffffffffff, 0x7fffffffffffffff) { }",
    ],
)
def test_the_step_budget_stops_an_endless_loop(body):
    with pytest.raises(BudgetError, match="budget of 1000 steps"):
        run_body(body, max_steps=1000)


def test_a_huge_loop_around_an_empty_one_costs_nothing():
    assert run_body("scf.forall (%i, %j) in (0x7fffffffffffffff, 0) { }", max_steps=1000) == [5]
