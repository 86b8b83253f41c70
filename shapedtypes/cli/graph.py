"""`--view-op-graph`: a program's data flow as Graphviz text."""

from __future__ import annotations

from ..ir import Block, Operation, Value
from ..rewrite import register_pass
from .streams import say

_LONGEST = 60


def _label(*lines: str) -> str:
    """A quoted label in which no character of a user's text means anything to Graphviz."""
    shown = [line if len(line) <= _LONGEST else line[: _LONGEST - 3] + "..." for line in lines]
    plain = ["".join(char if char.isprintable() else "?" for char in line) for line in shown]
    escaped = [line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in plain]
    return '"' + "\\n".join(escaped) + '"'


def op_graph(root: Operation) -> str:
    """Ops are boxes and block arguments are ellipses. An op with regions is a cluster around what they hold."""
    nodes: dict[Operation | Value | Block, str] = {}
    lines = ["digraph G {", "  node [shape = box];"]

    def node(item: Operation | Value | Block) -> str:
        return nodes.setdefault(item, f"n{len(nodes)}")

    def describe(value: Value) -> str:
        return f"%{value.name} : {value.type}" if value.name else str(value.type)

    def draw(op: Operation, indent: str) -> None:
        attributes = [
            f"{name} = {value!r}" if hasattr(value, "data") else f"{name} = {value}"
            for name, value in {**op.properties, **op.attributes}.items()
        ]
        box = f"{node(op)} [label = {_label(op.name, *attributes, *map(describe, op.results))}];"
        if not op.regions:
            lines.append(indent + box)
            return
        inner = indent + "  "
        lines.extend([f"{indent}subgraph cluster_{node(op)} {{", inner + box])
        for region in op.regions:
            for number, block in enumerate(region.blocks):
                if number:
                    lines.append(f"{inner}{node(block)} [shape = plaintext, label = {_label(f'^bb{number}')}];")
                for value in block.arguments:
                    lines.append(f"{inner}{node(value)} [shape = ellipse, label = {_label(describe(value))}];")
                for child in block:
                    draw(child, inner)
        lines.append(f"{indent}}}")

    draw(root, "  ")
    for op in root.walk():
        for position, value in enumerate(op.operands):
            lines.append(f"  {node(value.producer or value)} -> {node(op)} [label = {position}];")
        lines.extend(f"  {node(op)} -> {node(block)} [style = dashed];" for block in op.successors)
    return "\n".join([*lines, "}"])


@register_pass
def view_op_graph(module: Operation) -> None:
    """Write the data flow, as it is at this point, to standard error as Graphviz text."""
    say(op_graph(module))
