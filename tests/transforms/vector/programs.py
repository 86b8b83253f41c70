"""Writing small programs of one op, and reading that op back after a pass."""

import re

from shapedtypes.rewrite import explain
from shapedtypes.syntax import parse_module, print_ir

CONSTANTS = """
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %pad = arith.constant -9 : i32
"""


def function(arguments, body, result=None):
    """A function that returns `%r` if there is a type for it. `<1x4>` stands for `vector<1x4xi32>`, `<1x4?>` for a mask."""
    ending = f"return %r : {result}" if result else "return"
    text = f"func.func @f({arguments}) -> ({result or ''}) {{{CONSTANTS}    {body}\n    {ending}\n}}"
    return re.sub(r"(?<!\w)<([\dx\[\]]+)(\??)>", lambda m: f"vector<{m[1]}x{'i1' if m[2] else 'i32'}>", text)


def lines(module, name):
    """The lines that have an op of this name, in the short spelling that `function` takes."""
    text = re.sub(
        r"vector<([\dx\[\]]+)x(i32|i1)>",
        lambda m: f"<{m[1]}{'?' * (m[2] == 'i1')}>",
        print_ir(module, local_scope=True),
    )
    return [line.strip() for line in text.splitlines() if re.search(rf"\b{re.escape(name)}\b", line)]


def line(module, name):
    (only,) = lines(module, name)
    return only


def reasons(text, name, patterns):
    """Why the patterns leave the op of this name alone. None of them may match."""
    (op,) = [op for op in parse_module(text).walk() if op.name == name]
    found = explain(op, patterns).values()
    assert found and None not in found
    return "; ".join(found)
