import copy
import pickle

import pytest

from shapedtypes.dialects import arith, cf, func, scf
from shapedtypes.ir import Block, IRError, IRMapping, Region, clone, clone_ops, clone_region, structurally_equal, verify
from shapedtypes.syntax import parse_module, print_ir

from ..running import compute

LOOP = """
func.func @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  cf.br ^define
^use(%i: i32, %total: i32):
  %next = arith.addi %i, %one : i32
  %more = arith.cmpi slt, %next, %n : i32
  %new = scf.if %more -> i32 {
    %added = arith.addi %total, %next : i32 loc("inner.py":1:2)
    scf.yield %added : i32
  } else {
    scf.yield %total : i32
  }
  cf.cond_br %more, ^use(%next, %new : i32, i32), ^exit
^define:
  %one = arith.constant 1 : i32
  cf.br ^use(%zero, %zero : i32, i32)
^exit:
  return %new : i32
}
"""


def parts(op):
    blocks = [block for inner in op.walk() for region in inner.regions for block in region.blocks]
    values = [value for inner in op.walk() for value in (*inner.operands, *inner.results)]
    return {*op.walk(), *blocks, *values, *[block for inner in op.walk() for block in inner.successors]}


@pytest.mark.parametrize("duplicate", [clone, copy.deepcopy, lambda op: pickle.loads(pickle.dumps(op))])
@pytest.mark.parametrize("whole", [True, False])
def test_a_copy_has_back_edges_and_early_uses_of_its_own(duplicate, whole):
    module = parse_module(LOOP)
    source = module if whole else next(module.walk(func.FuncOp))
    uses = [value.uses for op in module.walk() for value in op.results]
    twin = duplicate(source)
    verify(twin)
    assert not parts(twin) & parts(source)
    assert structurally_equal(twin, source)
    assert print_ir(twin, debug_info=True, local_scope=True) == print_ir(source, debug_info=True, local_scope=True)
    assert compute(str(twin), 5) == [10]
    assert uses == [value.uses for op in module.walk() for value in op.results]


def test_a_mapping_is_seeded_before_and_read_after():
    branch = next(parse_module(LOOP).walk(scf.IfOp))
    add = next(branch.walk(arith.AddIOp))
    mapping = IRMapping({add.lhs: add.rhs})
    twin = clone(branch, mapping)
    assert mapping[branch] is twin and mapping[add.block] is twin.regions[0].block
    assert mapping[add].operands == (add.rhs, add.rhs) and mapping[add.result] is mapping[add].result
    assert twin.operands == branch.operands and mapping.lookup(add.rhs) is add.rhs
    with pytest.raises(KeyError, match="%next: i32> is not in the mapping"):
        mapping[add.rhs]
    with pytest.raises(TypeError, match="another kind"):
        mapping[add.rhs] = add.block


def test_options_leave_regions_operands_or_successors_alone():
    module = parse_module(LOOP)
    jump, branch = next(module.walk(cf.CondBranchOp)), next(module.walk(scf.IfOp))
    condition, target = Block([jump.operands[0].type]).arguments[0], Block()

    def cloned(op, **options):
        mapping = IRMapping({jump.operands[0]: condition})
        mapping[jump.successors[1]] = target
        return clone(op, mapping, **options)

    assert (cloned(jump).operands[0], cloned(jump).successors[1]) == (condition, target)
    assert cloned(jump, operands=False).operands == jump.operands
    assert cloned(jump, successors=False).successors == jump.successors
    assert [region.is_empty for region in cloned(branch, regions=False).regions] == [True, True]


def test_a_region_is_cloned_into_another():
    module = parse_module(LOOP)
    source = next(module.walk(func.FuncOp))
    target = module.body.block.add(func.FuncOp("again", source.function_type, Region()))
    assert clone_region(source.body, into=target.body) is target.body
    verify(module)
    assert compute(str(module), 4, function="again") == [6]
    assert target.arguments[0].use_count == source.arguments[0].use_count == 1


def test_one_mapping_serves_for_several_copies():
    block = next(parse_module(LOOP).walk(arith.CmpIOp)).block
    mapping, ops = IRMapping(), list(block)[:2]
    for _ in range(2):
        add, compare = clone_ops(ops, mapping)
        assert compare.lhs is add.result


@pytest.mark.parametrize(
    ("old", "new", "equal"),
    [
        ("%total", "%acc", True),
        ("inner.py", "other.py", True),
        ("slt", "sle", False),
        ("%total, %next", "%next, %total", False),
        ("^exit\n", "^define\n", False),
        ("constant 1", "constant {a} 1", False),
    ],
)
def test_structural_equality_ignores_only_names_and_locations(old, new, equal):
    assert structurally_equal(parse_module(LOOP), parse_module(LOOP.replace(old, new), verify=False)) is equal


@pytest.mark.slow
def test_a_module_of_100000_ops_is_copied_and_pickled():
    lines = "".join(f"%{n + 1} = arith.addi %{n}, %0 : i32\n" for n in range(100_000))
    module = parse_module(f"func.func @f(%0: i32) -> i32 {{\n{lines}return %100000 : i32\n}}", verify=False)
    twin = pickle.loads(pickle.dumps(copy.deepcopy(module)))
    assert next(twin.walk(func.FuncOp)).arguments[0].use_count == 100_001


def test_an_op_that_may_use_outer_values_is_not_pickled_alone():
    with pytest.raises(IRError, match="pickle its function"):
        pickle.dumps(next(parse_module(LOOP).walk(scf.IfOp)))


def test_a_deep_copy_of_a_module_and_its_parts_stays_together():
    module = parse_module(LOOP)
    add = next(module.walk(arith.AddIOp))
    twin, twin_add, twin_value = copy.deepcopy((module, add, add.result))
    assert twin_add is next(twin.walk(arith.AddIOp)) and twin_value is twin_add.result
    for part in add.result, add.block, add.block.region:
        with pytest.raises(TypeError, match="apart from its"):
            copy.deepcopy(part)


def test_a_seeded_argument_of_a_region_is_replaced():
    body = next(parse_module(LOOP).walk(func.FuncOp)).body
    (seed,) = Block(body.block.argument_types).arguments
    twin = clone_region(body, IRMapping({body.block.arguments[0]: seed}))
    assert twin.block.arguments == () and list(twin.blocks[1])[1].rhs is seed
    mapping = IRMapping()
    assert [len(clone_region(body, mapping).block.arguments) for _ in range(2)] == [1, 1]
