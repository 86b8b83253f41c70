"""Small programs for the tests of the linalg passes, and ways to look at what a pass made of them."""

from pathlib import Path

from shapedtypes.dialects import linalg
from shapedtypes.rewrite import explain
from shapedtypes.syntax import parse_file, parse_module
from shapedtypes.transforms.reduction import reduce_rank_patterns

TRAPS = Path(__file__).parents[2] / "data" / "traps"
ADD = "{ ^bb0(%a: i32, %b: i32):\n%s = arith.addi %a, %b : i32\nlinalg.yield %s : i32 }"


def trap(name):
    return parse_file(TRAPS / f"{name}.mlir")


def function(types, result, text):
    """A function of `%x0`, `%x1`, ... that returns `%y`, or nothing."""
    signature = ", ".join(f"%x{n}: {type}" for n, type in enumerate(types))
    ending = f"return %y : {result}" if result else "return"
    return f"func.func @f({signature}) -> ({result or ''}) {{\n{text}\n{ending}\n}}"


def structured(head, *types, tail="", arrow=True):
    """One op on all the arguments of a function, the last of which is its init. A bare shape is a tensor of i32."""
    *inputs, init = types = [
        type if "<" in type or type == "i32" else f"tensor<{type}{'x' * bool(type)}i32>" for type in types
    ]
    ins = f"ins({', '.join(f'%x{n}' for n in range(len(inputs)))} : {', '.join(inputs)})"
    op = f"{head} {ins} outs(%x{len(inputs)} : {init}) {tail}"
    if init.startswith("memref"):
        return function(types, None, op)
    return function(types, init, f"%y = {op}{f' -> {init}' * arrow}")


def maps(loops, *results):
    return f"[{', '.join(f'affine_map<({loops}) -> ({result})>' for result in results)}]"


def generic(loops, results, *types, body=ADD, more=""):
    """A generic whose loops `k` and `l` are reductions."""
    kinds = ", ".join('"reduction"' if loop in "kl" else '"parallel"' for loop in loops.split(", "))
    head = f"linalg.generic {{indexing_maps = {maps(loops, *results)}, iterator_types = [{kinds}]{more}}}"
    return structured(head, *types, tail=body)


def only(module, kind=linalg.StructuredOp):
    (op,) = module.walk(kind)
    return op


def shapes(op):
    return ["x".join(map(str, getattr(type, "shape", ()))) for type in op.operand_types]


def reasons(text, kind=linalg.StructuredOp):
    """Why `--reduce-rank` leaves the one op of a kind alone. Fails if it does not."""
    outcomes = explain(only(parse_module(text), kind), reduce_rank_patterns())
    assert None not in outcomes.values()
    return "; ".join(outcomes.values())
