"""Layers for the tests of `--vectorize-convs`, and ways to check what it makes of them."""

import math
import re
from functools import partial
from random import Random

from shapedtypes import VectorType
from shapedtypes.dialects import linalg
from shapedtypes.syntax import parse_module
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import vectorize_convs
from shapedtypes.transforms._notes import taking_notes

from ..linalg.programs import function

KINDS = {kind.name.removeprefix("linalg."): kind for kind in linalg.ConvolutionOp.named_kinds()}
NARROW = {"vector_bits": 128, "registers": 8}
AVX2 = {"vector_bits": 256, "registers": 16}


def shaped(kind, shape, element):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def literal(type, seed=0):
    """A constant of this type whose elements are small whole numbers."""
    random, (*shape, element) = Random(f"{seed} {type}"), re.search(r"<(.*)>", type)[1].split("x")

    def nested(shape):
        if shape:
            return f"[{', '.join(nested(shape[1:]) for _ in range(int(shape[0])))}]"
        return f"{random.randint(-4, 4)}{'.0' * ('f' in element)}"

    return f"dense<{nested(shape)}> : {type}"


def layer(
    name, sizes, window=None, strides=None, dilations=None, *, kind="tensor", elements=("f32", "f32"), known=False
):
    """A function of one named op. `sizes` has those of its loops by letter, 1 by default. With `known`, the filter is a constant."""
    layout = KINDS[name].layout
    window, strides, dilations = (given or [1] * len(layout.spatial) for given in (window, strides, dilations))
    output = {letter: sizes.get(letter, 1) for letter in layout.loops}
    image, kernel = dict(output), dict(output)
    for letter, size, stride, dilation in zip(layout.spatial, window, strides, dilations, strict=True):
        image[letter], kernel[letter] = (output[letter] - 1) * stride + (size - 1) * dilation + 1, size
    given, total = elements
    operands = zip(layout.dims.split(), (image, kernel, output), (given, given, total), strict=True)
    x, k, y = [shaped(kind, [found[letter] for letter in dims], element) for dims, found, element in operands]
    counted = f"tensor<{len(strides)}xi64>"
    steps = f"{{strides = dense<{list(strides)}> : {counted}, dilations = dense<{list(dilations)}> : {counted}}}"
    zero_points = [total] * 2 * name.endswith("_q")
    inputs = ", ".join(["%x0", "%k" if known else "%x1", *["%x3", "%x4"][: len(zero_points)]])
    op = f"linalg.{name} {steps * ('strides' in KINDS[name].declared_fields)} ins({inputs} : {', '.join([x, k, *zero_points])}) outs(%x2 : {y})"
    if kind == "memref":
        return function([x, k, y, *zero_points], None, op)
    return function([x, k, y, *zero_points], y, f"%k = arith.constant {literal(k)}\n" * known + f"%y = {op} -> {y}")


def random_layer(random, name):
    """Odd sizes, of which one spans several vectors."""
    layout = KINDS[name].layout
    sizes = {letter: random.choice([1, 2, 3]) for letter in layout.loops if letter.islower()}
    written = layout.dims.split()[-1]
    for letter, options in (random.choice(written), [2, 5, 6]), (random.choice(written), [7, 9, 13, 19]):
        sizes[letter] = random.choice(options)
    while math.prod(sizes.values()) > 300:
        sizes[random.choice([letter for letter, size in sizes.items() if size < 7])] = 1
    most = 3 if "strides" in KINDS[name].declared_fields else 1
    window, strides, dilations = ([random.randint(1, top) for _ in layout.spatial] for top in (2, most, most))
    is_integer = name.endswith("_q") or "unsigned" in name
    elements = random.choice(
        [("i8", "i32"), ("i16", "i16"), *[("f32", "f32"), ("f32", "f32"), ("f32", "f64")] * (not is_integer)]
    )
    kind = random.choice(["tensor", "tensor", "memref"])
    return layer(
        name,
        sizes,
        window,
        strides,
        dilations,
        kind=kind,
        elements=elements,
        known=kind == "tensor" and random.random() < 0.4,
    )


def vectorized(text, **target):
    """The program after the pass, which must compute the same, on vectors of rank 1, with no reduction left."""
    module = assert_preserved(text, partial(vectorize_convs, **(target or NARROW)))
    assert not [op for op in module.walk(linalg.StructuredOp) if "reduction" in op.iterator_types]
    assert {found.rank for op in module.walk() for found in op.result_types if isinstance(found, VectorType)} == {1}
    return module


def choices(text, **target):
    """What `--report` says of each op, and the program after the pass. It is not run."""
    module = parse_module(text)
    with taking_notes() as notes:
        vectorize_convs(module, **(target or NARROW))
    return list(notes.choices.values()), module


def names(module):
    return [op.name for op in module.walk()]


def with_main(text):
    """The program with a `@main` that calls `@f` on fixed data, and prints its result, or else its third argument."""
    module = parse_module(text)
    (f,) = [op for op in module.walk() if op.name == "func.func"]
    types, results = ([str(each) for each in part] for part in (f.function_type.inputs, f.function_type.results))
    lines = []
    for n, type in enumerate(types):
        if "<" not in type:
            lines.append(f"%a{n} = arith.constant {n}{'.0' * ('f' in type)} : {type}")
        elif type.startswith("tensor"):
            lines.append(f"%a{n} = arith.constant {literal(type, n)}")
        else:
            data = type.replace("memref", "tensor")
            lines.append(f"%d{n} = arith.constant {literal(data, n)}\n%a{n} = memref.alloc() : {type}")
            lines.append(f"bufferization.materialize_in_destination %d{n} in writable %a{n} : ({data}, {type}) -> ()")
    arguments = ", ".join(f"%a{n}" for n in range(len(types)))
    lines.append(f"{'%r = ' * bool(results)}func.call @f({arguments}) : ({', '.join(types)}) -> ({', '.join(results)})")
    value, type = ("%r", results[0]) if results else ("%a2", types[2])
    *shape, element = re.search(r"<(.*)>", type)[1].split("x")
    lines += ["%zero = arith.constant 0 : index", "%one = arith.constant 1 : index"]
    lines += [
        f"%n{d} = arith.constant {n} : index\nscf.for %i{d} = %zero to %n{d} step %one {{" for d, n in enumerate(shape)
    ]
    indices = ", ".join(f"%i{d}" for d in range(len(shape)))
    lines.append(
        f"%e = {'tensor.extract' if results else 'memref.load'} {value}[{indices}] : {type}\nvector.print %e : {element}"
    )
    return f"{text}\nfunc.func @main() {{\n" + "\n".join(lines) + "}" * len(shape) + "\nreturn\n}"


def joined(programs):
    """One program that runs each of several, which have a `@main` and an `@f`."""
    parts = [re.sub(r"@(f|main)\b", rf"@\g<1>{n}", text) for n, text in enumerate(programs)]
    calls = "".join(f"func.call @main{n}() : () -> ()\n" for n in range(len(parts)))
    return "\n".join(parts) + f"\nfunc.func @main() {{\n{calls}return\n}}"
