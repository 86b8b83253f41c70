"""`linalg.generic`, the structured op that states all its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...ir import Block, Region, Value, attribute, operands, region
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import STRING, Enum, ListOf
from ...syntax.generic import SEGMENTS
from ...types.attributes import ArrayAttr, DictionaryAttr, StringAttr
from ...types.interning import Attribute
from ...types.maps import AffineMap
from .loops import element_of
from .structured import MAPS, TENSOR_OR_BUFFER, StructuredOp, YieldOp, parse_group, print_groups

_ITERATOR = Enum("linalg.iterator_type", ("parallel", "reduction"))
# The custom form writes the iterator types as strings.
_FROM_TEXT: dict[Attribute, Attribute] = {StringAttr(case): _ITERATOR.encode(case) for case in _ITERATOR.cases}
_TO_TEXT = {stored: text for text, stored in _FROM_TEXT.items()}


def _respelled(kinds: Attribute, spellings: dict[Attribute, Attribute]) -> Attribute:
    return ArrayAttr([spellings.get(kind, kind) for kind in kinds.values]) if isinstance(kinds, ArrayAttr) else kinds


def make_body(values: Sequence[Value], compute: Callable[..., Value | Sequence[Value]]) -> Region:
    """The body for an op with these operands: `compute(block, *elements)` adds its ops and returns what it yields.

    make_body([x, y, init], lambda b, x, y, _: b.add(arith.AddFOp(x, y)).result)
    """
    block = Block([element_of(value.type) for value in values])
    yielded = compute(block, *block.arguments)
    block.add(YieldOp([yielded] if isinstance(yielded, Value) else yielded))
    return Region(block)


class GenericOp(StructuredOp, name="linalg.generic"):
    """Any nest of loops over tensors or buffers. `make_body` builds its body from a function."""

    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands(TENSOR_OR_BUFFER)
    indexing_maps: Sequence[AffineMap] = attribute(MAPS)
    iterator_types: Sequence[str] = attribute(ListOf(_ITERATOR))
    body: Region = region(terminator="linalg.yield")
    doc: str | None = attribute(STRING, default=None, kw_only=True)
    library_call: str | None = attribute(STRING, default=None, kw_only=True)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        offset = p.offset
        if p.token == "{":
            given = p.attr_dict()
        elif isinstance(aliased := p.attribute(), DictionaryAttr):
            given = dict(aliased.entries)
        else:
            raise p.error("expected a dictionary with 'indexing_maps' and 'iterator_types'", offset)
        if "iterator_types" in given:
            given["iterator_types"] = _respelled(given["iterator_types"], _FROM_TEXT)
        draft.attributes = given
        add_attributes(p, draft)
        draft.parts["inputs"], draft.parts["inits"] = parse_group(p, "ins"), parse_group(p, "outs")
        if p.accept("attrs"):
            p.expect("=")
            add_attributes(p, draft)
        if SEGMENTS in draft.attributes:
            raise p.error(f"'{SEGMENTS}' comes from the operands, so it cannot be among the attributes", offset)
        draft.parts["body"] = [p.region()]
        draft.types["tensors"] = p.arrow_types()

    def print(self, p: Printer) -> str:
        shown = self._properties | {"iterator_types": _respelled(self._properties["iterator_types"], _TO_TEXT)}
        others = f" attrs = {p.dictionary(sorted(self._attributes.items()))}" if self._attributes else ""
        groups = print_groups(self, p) or " {}"  # or the body would be read as a second dictionary
        head = p.dictionary(sorted(shown.items())) + groups + others
        return f"{head} {p.region(self.body)}{p.arrow_types(self.result_types)}"

    def as_generic(self) -> GenericOp:
        return self.replace()

    def argument_names(self, region: Region) -> Sequence[str | None]:
        return ["in"] * len(self.inputs) + ["out"] * len(self.inits)


def add_attributes(p: Parser, draft: Draft) -> None:
    """Read one more of the dictionaries that an op's syntax has room for."""
    if p.token == "{":
        offset, given = p.offset, p.attr_dict()
        if twice := given.keys() & (draft.attributes.keys() | draft.properties.keys()):
            raise p.error(f"{min(twice)!r} is given twice", offset)
        draft.attributes.update(given)


def parse_dims(p: Parser, draft: Draft, key: str) -> None:
    """`key = [0, 2]`, and the dictionary that may follow it."""
    p.expect(key)
    p.expect("=")
    if key in draft.attributes:
        raise p.error(f"{key!r} is given twice")
    draft.set(**{key: p.listed("[]", p.integer)})
    add_attributes(p, draft)
