"""A loop is rebuilt once, however many values it carries and however many loops are around it."""

import pytest

from shapedtypes.dialects import scf
from shapedtypes.rewrite import observe
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import canonicalize, reduce_rank


def rebuilt_once(body, step, type="i32"):
    text = f"""func.func @f(%x: {type}, %y: {type}, %c: i1) -> {type} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %true = arith.constant true
      {body.replace("TYPE", type)}
      return %r : {type} }}"""
    changes = []
    with observe(changes.append):
        module = assert_preserved(text, step)
    assert sum(bool(change.op.regions) for change in changes) == 1
    return module


def carried_types(module):
    return [[str(found) for found in loop.result_types] for loop in module.walk(scf.ForOp)]


@pytest.mark.parametrize("kind", ["vector", "tensor"])
def test_a_nest_loses_its_unit_dims_in_one_rewrite(kind):
    body = """%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x) -> TYPE {
      %q = scf.for %j = %i to %c3 step %c1 iter_args(%b = %a) -> TYPE {
        %s = arith.subi %b, %y : TYPE
        scf.yield %s : TYPE }
      scf.yield %q : TYPE }"""
    module = rebuilt_once(body, reduce_rank, f"{kind}<1x4xi32>")
    assert carried_types(module) == [[f"{kind}<4xi32>"]] * 2


def test_regions_that_run_once_are_spliced_in_one_rewrite_also_inside_one_that_stays():
    body = """%r = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %x) -> i32 {
      %q = scf.if %c -> i32 {
        %p = scf.if %true -> i32 {
          %g = scf.execute_region -> i32 {
            %0 = arith.muli %a, %y : i32
            scf.yield %0 : i32 }
          scf.yield %g : i32
        } else { scf.yield %y : i32 }
        scf.yield %p : i32
      } else { scf.yield %a : i32 }
      scf.yield %q : i32 }"""
    module = rebuilt_once(body, canonicalize)
    assert [op.name for op in module.walk() if op.name.startswith("scf.") and op.regions] == ["scf.if"]
    assert "%g = arith.muli %x, %y" in str(module)


def test_values_that_only_change_places_with_their_equals_go_in_one_rewrite():
    body = """%u:3, %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %x, %d = %x, %e = %y)
        -> (i32, i32, i32, i32) {
      %s = arith.addi %e, %d : i32
      scf.yield %b, %a, %b, %s : i32, i32, i32, i32 }"""
    assert carried_types(rebuilt_once(body, canonicalize)) == [["i32"]]


def test_values_that_change_places_with_others_stay():
    body = """%u:2, %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %x, %d = %y) -> (i32, i32, i32) {
      scf.yield %a, %d, %b : i32, i32, i32 }"""
    assert carried_types(rebuilt_once(body, canonicalize)) == [["i32", "i32"]]


def test_a_result_that_only_feeds_an_unused_one_goes_in_the_same_rewrite():
    body = """%u, %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
      %p, %q = scf.for %j = %c0 to %c3 step %c1 iter_args(%d = %y, %e = %b) -> (i32, i32) {
        %s = arith.muli %d, %e : i32
        %t = arith.addi %e, %x : i32
        scf.yield %s, %t : i32, i32 }
      scf.yield %p, %q : i32, i32 }"""
    assert carried_types(rebuilt_once(body, canonicalize)) == [["i32"], ["i32"]]


def test_a_while_loop_loses_a_chain_of_unread_values_in_one_rewrite():
    body = """%r, %u:3 = scf.while (%a = %x, %b = %y, %d = %y, %n = %c0)
        : (i32, i32, i32, index) -> (i32, i32, i32, index) {
      %more = arith.cmpi slt, %n, %c3 : index
      scf.condition(%more) %a, %b, %d, %n : i32, i32, i32, index
    } do { ^bb0(%p: i32, %q: i32, %s: i32, %m: index):
      %t = arith.addi %p, %y : i32
      %next = arith.addi %m, %c1 : index
      scf.yield %t, %p, %q, %next : i32, i32, i32, index }"""
    (loop,) = rebuilt_once(body, canonicalize).walk(scf.WhileOp)
    assert [str(found) for found in loop.result_types] == ["i32", "index"]


@pytest.mark.parametrize(("innermost", "left"), [("%e", 1), ("%s", 2)])
def test_a_value_that_is_handed_down_and_back_up_goes_only_if_no_level_changes_it(innermost, left):
    body = f"""%r, %u, %gone = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y, %z = %x) -> (i32, i32, i32) {{
      %p, %q = scf.for %j = %c0 to %c3 step %c1 iter_args(%d = %a, %e = %b) -> (i32, i32) {{
        %s = arith.addi %d, %e : i32
        scf.yield %s, {innermost} : i32, i32 }}
      scf.yield %p, %q, %z : i32, i32, i32 }}"""
    assert carried_types(rebuilt_once(body, canonicalize)) == [["i32"] * left] * 2


def test_a_while_loop_inside_a_for_loop_loses_its_unit_dims_in_the_same_rewrite():
    body = """%r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x) -> TYPE {
      %n, %w = scf.while (%b = %a, %k = %i) : (TYPE, index) -> (index, TYPE) {
        %more = arith.cmpi slt, %k, %c3 : index
        scf.condition(%more) %k, %b : index, TYPE
      } do { ^bb0(%m: index, %d: TYPE):
        %s = arith.subi %d, %y : TYPE
        %next = arith.addi %m, %c1 : index
        scf.yield %s, %next : TYPE, index }
      scf.yield %w : TYPE }"""
    (loop,) = rebuilt_once(body, reduce_rank, "vector<1x4xi32>").walk(scf.WhileOp)
    assert [str(found) for found in loop.result_types] == ["index", "vector<4xi32>"]
