"""Ways to damage a valid program, and the judges of what we then make of it."""

import re

from shapedtypes import parse_attribute, parse_type
from shapedtypes.ir import Block, IRError, UnregisteredOp, clone
from shapedtypes.ir.blocks import link
from shapedtypes.ir.unregistered import unregistered_class
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.syntax.files import Style, print_pieces
from tests.mlir import mlir_each, normal_forms

SCALARS = ["i1", "i8", "i32", "i64", "ui8", "index", "f16", "f32", "f64"]
TYPES = [*SCALARS, "vector<f32>", "vector<4xi1>", "vector<[4]xf32>", "tensor<f32>", "tensor<*xf32>", "memref<?xf32>"]
TYPES += ["memref<*xf32>", "complex<f32>", "tensor<2xindex>", "none", "!my.type", "() -> ()"]
ATTRIBUTES = ["unit", "1", "true", '"a"', "[]", "[1]", "[[0]]", "array<i64>", "array<i32: 1>", "f32", "@f", "{}"]
ATTRIBUTES += ["affine_map<() -> ()>", "dense<1> : tensor<2xi64>"]
_SIZE = r"(?<=[<x])(?:\d+|\?|\[\d+\])x"
_NUMBER = r"(?<![\w.#%^])-?\d+(?![\w.])"
_TYPE_EDITS = [
    (_SIZE, ["", "0x", "1x", "2x", "3x", "4x", "?x", "[1]x", "[4]x", r"\g<0>\g<0>", r"1x\g<0>"]),
    (rf"({_SIZE})({_SIZE})", [r"\2\1"]),
    (r"(tensor|memref|vector)<", [r"\1<1x", r"\1<2x", "tensor<", "memref<", "vector<"]),
    (r"(?<![a-wyz])(index|[su]?i\d+|b?f\d+)", SCALARS),
    (r"(?<=[\[ ])[\d?]+(?=[,\]>])", ["0", "1", "4", "?"]),
    (r", strided<[^<>]*>", [""]),
    (r"(?<=[\dx])>$", [", 3>", ", strided<[2]>>", ", strided<[?, ?], offset: ?>>"]),
    (r"^.*$", [*TYPES, r"vector<4x\g<0>>", r"tensor<4x\g<0>>"]),
]
_ATTRIBUTE_EDITS = [
    (_NUMBER, ["-1", "0", "1", "2", "3", "7", "9223372036854775807", "-9223372036854775808"]),
    (rf"{_NUMBER}|true|false|(?<![\w<])d\d", [r"\g<0>, \g<0>"]),
    (r", [-\w]+(?=[,\])>])|(?<=[\[(])\w+(?=[\])])|: \w+(?=>)", [""]),
    (r"(\w+), (\w+)", [r"\2, \1"]),
    (r"d\d(?=[^<>]*>)(?![^<]*->)", ["d0", "d1", "0", "1", "d0 + d1", "d0 * 2", "d0 - 1", "d0 floordiv 2", "d0 mod 2"]),
    (r"\) ->", [")[s0] ->", ", d9) ->"]),
    (r"true|false", ["true", "false"]),
    (r"(?<=<)[a-z_]+(?=>)", ["parallel", "reduction", "add", "and", "minsi", "maximumf", "none"]),
    (r", (#[\w.]+<\w+>|\[[^\[\]]*\]|affine_map<.*?\)>)", ["", r"\g<0>\g<0>"]),
    *_TYPE_EDITS[:4],
    (r"^.*$", ATTRIBUTES),
]
# Our messages for generic forms that have no meaning, but that MLIR's verifier lets through or crashes on.
_UNCHECKED_BY_MLIR = re.compile(
    r"has room for|needs as many of each|in 'case_operand_segments'|joins along dim -|'vector.scatter' has result type"
    r"|'scf.parallel' result 'outputs' has type|'acc' of type \w+<\*x"
)
_TOKEN = re.compile(r"[%@#!^]?[\w.$]+|->|\S")
_SPLINTERS = [*'(){}[]<>,:=?*-"%^#@!', "->", "0", "-1", "9" * 30, "1e999", "0x", "loc(", "dense<", "\0", "é", "%0#7"]


def _edited(rng, text, edits):
    pattern, choices = rng.choice([edit for edit in edits if re.search(edit[0], text)])
    found = rng.choice(list(re.finditer(pattern, text)))
    return text[: found.start()] + found.expand(rng.choice(choices)) + text[found.end() :]


def _other_type(rng, old):
    return parse_type(_edited(rng, str(old), _TYPE_EDITS))


def _fresh_value(op, kind):
    """A value of any type, made just before the op."""
    source = unregistered_class("my.value")(result_types=[kind])
    while op.parent.name in ("vector.mask", "scf.forall.in_parallel"):
        op = op.parent
    link(source, op.block, op)
    return source.results[0]


def _retype(op, value, kind):
    """Change a type that the op defines. Its users get other values, so that they are not what is refused."""
    for user, position in value.uses:
        user._operands[position] = _fresh_value(user, value.type)
    value._type = kind


def _change_operand_type(rng, op):
    position = rng.randrange(len(op.operands))
    op._operands[position] = _fresh_value(op, _other_type(rng, op.operands[position].type))


def _change_result_type(rng, op):
    _retype(op, result := rng.choice(op.results), _other_type(rng, result.type))


def _change_argument_type(rng, op):
    argument = rng.choice([value for region in op.regions for block in region.blocks for value in block.arguments])
    _retype(op, argument, _other_type(rng, argument.type))


def _change_one_type_throughout(rng, op):
    old = rng.choice([*op.operand_types, *op.result_types])
    new = _other_type(rng, old)
    op._operands = [_fresh_value(op, new) if value.type is old else value for value in op.operands]
    for result in op.results:
        if result.type is old:
            _retype(op, result, new)


def _use_another_value(rng, op):
    blocks = [block for inner in op.parent.walk() for region in inner.regions for block in region.blocks]
    values = [value for block in blocks for value in (*block.arguments, *[v for inner in block for v in inner.results])]
    op._operands[rng.randrange(len(op.operands))] = rng.choice(values)


def _drop_or_repeat_operand(rng, op):
    position, copies = rng.randrange(len(op.operands)), rng.choice([0, 2])
    op._operands[position : position + 1] = [op.operands[position]] * copies
    if sizes := list(op._segments or ()):
        group = [group for group, size in enumerate(sizes) for _ in range(size)][position]
        if op._schema.operands[group].arity == "one":
            raise ValueError("MLIR never checks the size of such a group")
        sizes[group] += copies - 1
        op._segments = tuple(sizes)


def _drop_or_repeat_result(rng, op):
    types = list(op.result_types) or [parse_type(rng.choice(TYPES))]
    for result in op.results:
        _retype(op, result, result.type)
    op._make_results(rng.choice([types[1:], [*types, types[-1]]]) if op.results else types)


def _change_attribute(rng, op):
    key = rng.choice(list(op.properties))
    op._properties = {**op.properties, key: parse_attribute(_edited(rng, str(op.properties[key]), _ATTRIBUTE_EDITS))}


def _drop_or_add_attribute(rng, op):
    key = rng.choice(list(op._schema.properties))
    op._properties = {name: value for name, value in op.properties.items() if name != key}
    if rng.random() < 0.5:
        op._properties[key] = parse_attribute(rng.choice(ATTRIBUTES))


def _change_blocks(rng, op):
    region = rng.choice(op.regions)
    region._blocks = rng.choice([[], [Block()], [*region.blocks, Block()]])
    for block in region.blocks:
        block._region = region


_CHANGES = [_change_operand_type, _change_result_type, _change_one_type_throughout, _change_attribute] * 3
_CHANGES += [_change_argument_type, _use_another_value, _drop_or_repeat_operand, _drop_or_repeat_result]
_CHANGES += [_drop_or_add_attribute, _change_blocks]


def mutant(rng, module):
    """The module in generic form, with one change to an operand, a type, an attribute or a region of one op."""
    while True:
        copy = clone(module)
        ops = [op for op in copy.walk() if not isinstance(op, UnregisteredOp)][1:]
        if not ops:
            return str(module)
        op = rng.choice([op for op in ops if not op.name.startswith("func.")] or ops if rng.random() < 0.95 else ops)
        try:
            rng.choice(_CHANGES)(rng, op)
            return "".join(print_pieces(copy, Style(generic=True, local_scope=True)))
        except Exception:
            continue  # the op has no such part, or what came of the edit cannot even be written


def garbled(rng, text, other):
    """The text cut short, spliced with a part of another, or with a token lost, repeated, replaced or added."""
    tokens, theirs = list(_TOKEN.finditer(text)), list(_TOKEN.finditer(other))
    (start, end), foreign = rng.choice(tokens).span(), rng.choice(theirs)
    head, token, tail = text[:start], text[start:end], text[end:]
    return rng.choice(
        [
            text[: rng.randrange(len(text))],
            head + other[foreign.start() :],
            head + other[foreign.start() : foreign.start() + rng.randrange(60)] + tail,
            head + tail,
            head + text[rng.choice([t for t in tokens if t.start() >= start][:5]).end() :],
            f"{head}{token}, {token}{tail}",
            head + foreign[0] + tail,
            head + rng.choice([t for t in tokens if t[0][0] == token[0]])[0] + tail,
            head + rng.choice(_SPLINTERS) + rng.choice(["", token]) + tail,
        ]
    )


def verdict(text):
    """The module, or the error that refuses it. Any other exception is a fault, and goes up with the text."""
    try:
        try:
            module = parse_module(text)
        except IRError as error:
            return error
        parse_module(print_ir(module))
    except Exception as error:
        error.add_note(text)
        raise
    return module


def differences(texts):
    """Pairs of a text and how we differ from MLIR on it: in accepting it, or in what we then print."""
    verdicts = {text: verdict(text) for text in texts}
    texts = [text for text, ours in verdicts.items() if not _UNCHECKED_BY_MLIR.search(getattr(ours, "message", ""))]
    found, printed, forms = [], {}, dict(zip(texts, normal_forms(texts), strict=True))
    for text, form in forms.items():
        ours = verdicts[text]
        if form and isinstance(ours, IRError):
            found.append((text, f"only MLIR accepts this: {ours.message}"))
        elif form:
            printed[text] = print_ir(ours)
        elif form == "" and not isinstance(ours, IRError):
            found.append((text, "only MLIR refuses this"))
    for text, form in zip(printed, normal_forms(list(printed.values())), strict=False):
        # Custom form may fill in a default that generic form left out, as MLIR's own does.
        if form != forms[text] and [form] != normal_forms(mlir_each([text])):
            found.append((text, "what we print is another program"))
    return found
