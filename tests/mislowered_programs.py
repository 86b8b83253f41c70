"""Small programs around transfers and slices, and whether MLIR compiles them to what they mean."""

import itertools
import re

from tools.fuzz import toolchain

from .mlir import tool
from .running import printed_by_us


def _literal(shape, numbers):
    return f"[{', '.join(_literal(shape[1:], numbers) for _ in range(shape[0]))}]" if shape else next(numbers)


def _parts(type):
    *shape, element = re.match(r"\w+<(\w+)", type)[1].split("x")
    return [int(size) for size in shape], element


def _argument(name, type, start):
    """An index is 0, a mask is true in the first of every three lanes, and other elements count up."""
    if type == "index":
        return f"{name} = arith.constant 0 : index"
    shape, element = _parts(type)
    numbers = itertools.cycle(["true", "false", "false"] if element == "i1" else map(str, range(start, start + 5)))
    constant = f"arith.constant dense<{_literal(shape, numbers)}> : {type.replace('memref', 'tensor')}"
    if not type.startswith("memref"):
        return f"{name} = {constant}"
    return f"""{name}t = {constant}
        {name} = memref.alloc() : {type}
        bufferization.materialize_in_destination {name}t in writable {name} : (tensor{type[6:]}, {type}) -> ()"""


def _printed(name, type):
    shape, element = _parts(type)
    lines = [f"{name}c{n} = arith.constant {n} : index" for n in range(max(shape, default=0))]
    for n, place in enumerate(itertools.product(*map(range, shape))):
        indices = ", ".join(f"{name}c{at}" for at in place)
        get = {"t": "tensor.extract", "m": "memref.load", "v": "vector.extract"}[type[0]]
        lines.append(f"{name}e{n} = {get} {name}[{indices}] : {f'{element} from ' * (type[0] == 'v')}{type}")
        lines.append(f"vector.print {name}e{n} : {element}")
    return lines


def program(arguments, body, result=None):
    """`@f`, which returns `%r` if there is a type for it, and a `@main` that prints that and the buffers.

    `<2x4>` stands for `vector<2x4xi32>`, `<2x4?>` for a mask, and `{d1, d0 of 3}` for that map, in bounds.
    """

    def attributes(found):
        dims, flags = ", ".join(f"d{n}" for n in range(int(found[2]))), ", ".join(["true"] * len(found[1].split(",")))
        return f"{{in_bounds = [{flags}], permutation_map = affine_map<({dims}) -> ({found[1]})>}}"

    def spelled(text):
        text = re.sub(r"(?<!\w)<([\dx]+)(\??)>", lambda m: f"vector<{m[1]}x{'i1' if m[2] else 'i32'}>", text)
        return re.sub(r"\{([d\d, ]+) of (\d)\}", attributes, text)

    arguments, body, result = map(spelled, (arguments, body, result or ""))
    given = dict(argument.split(": ") for argument in arguments.split(", "))
    main = [
        _argument(name, type, 1 if n == 0 else 2 + 10 * n * ("i32" in type))
        for n, (name, type) in enumerate(given.items())
    ]
    main.append(
        f"{'%r = ' * bool(result)}func.call @f({', '.join(given)}) : ({', '.join(given.values())}) -> ({result})"
    )
    shown = {name: type for name, type in given.items() if type.startswith("memref")} | (
        {"%r": result} if result else {}
    )
    main += [line for name, type in shown.items() for line in _printed(name, type)]
    lines = "\n".join(main)
    return f"""func.func private @f({arguments}) -> ({result}) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %pad = arith.constant 0 : {_parts(next(iter(given.values())))[1]}
        {body}
        return {f"%r : {result}" * bool(result)}
    }}
    func.func @main() {{
        {lines}
        return
    }}"""


def compiles_right(text, *first):
    """Whether MLIR lowers and runs the program, and it then prints what it does in our interpreter."""
    tool("mlir-runner")
    passes = *first, *["--lower-quant-ops", "--canonicalize"] * ("quant." in text), *toolchain.LOWERING
    lowered = toolchain.run_capped([tool("mlir-opt"), "--mlir-disable-threading", *passes], text)
    if lowered.returncode:
        return False
    done = toolchain.run_main(lowered.stdout)
    return done.returncode == 0 and done.stdout.split() == printed_by_us(text).split()
