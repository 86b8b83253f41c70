"""The base of the structured ops whose name implies their body."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from ...ir import SEALED, Region, Trait, Value, clone_region, regions
from ...ir.assembly import schema_of
from ...ir.schema import SchemaError, spell_types
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import Enum
from ...syntax.generic import SEGMENTS
from ...types.dense import DenseArrayAttr
from ...types.interning import Attribute, Type
from ...types.scalars import i32
from .bodies import Recipe, implied_body, outline
from .generic import add_attributes
from .loops import element_of
from .structured import StructuredOp, parse_group, print_groups

CAST = Enum("linalg.type_fn", ("cast_signed", "cast_unsigned"))
_UNSIGNED = CAST.encode("cast_unsigned")
# MLIR caches an op's maps under this name and trusts them, so a copy on a rewritten op would miscompile it.
_CACHED_MAPS = "linalg.memoized_indexing_maps"
_SEGMENT_KEYS = SEGMENTS, "operand_segment_sizes"


class NamedOp(StructuredOp, traits=(SEALED,)):
    """A structured op with one init, whose body follows from its name and element types, and is not stored.

    Generic form may state another body, which is then what the op computes. It is kept as `stated_body`.
    """

    stated_body: Sequence[Region] = regions(terminator="linalg.yield", default=(), kw_only=True)
    _recipe: ClassVar[Recipe]
    _shows_segments: ClassVar[bool] = True
    _shown_first: ClassVar[tuple[str, ...]] = ()  # the properties that a subclass's syntax has before the dictionary

    def __init_subclass__(cls, *, name: str | None = None, traits: Iterable[Trait] = ()) -> None:
        super().__init_subclass__(name=name, traits=traits)
        if name is not None and cls.__doc__ is None:
            cls.__doc__ = cls._describe()

    @classmethod
    def _describe(cls) -> str | None:
        """The docstring of a member of a family, made from its row."""
        return None

    @property
    def init(self) -> Value:
        return self._operands[-1]

    @property
    def body(self) -> Region:
        body = self._regions[0] if self._regions else self.body_for(_elements(self._operands), self._properties)
        if isinstance(body, str):
            raise self.error(f"cannot work on elements {spell_types(_elements(self._operands))}: {body}")
        return body

    @classmethod
    def _recipe_for(cls, properties: Mapping[str, Attribute]) -> Recipe:
        return cls._recipe._replace(cast="cast_unsigned") if properties.get("cast") is _UNSIGNED else cls._recipe

    @classmethod
    def body_for(cls, elements: tuple[Type, ...], properties: Mapping[str, Attribute]) -> Region | str:
        """The body of an op of this class with these element types and properties, or why there is none."""
        return implied_body(cls._recipe_for(properties), elements)

    def _verify_body(self, elements: tuple[Type, ...]) -> None:
        if len(self._regions) > 1:
            raise self.error(f"can state one body, not {len(self._regions)}")
        if self._regions or isinstance(self.body_for(elements, self._properties), str):
            super()._verify_body(elements)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        cls._parse_operands(p, draft)
        add_attributes(p, draft)
        for implied in SEGMENTS, _CACHED_MAPS:
            draft.attributes.pop(implied, None)
        draft.types["tensors"] = p.arrow_types()

    @classmethod
    def _parse_operands(cls, p: Parser, draft: Draft) -> None:
        if p.token == "<":
            p.enclosed("<>", lambda: add_attributes(p, draft))
        add_attributes(p, draft)
        inputs, inits = parse_group(p, "ins"), parse_group(p, "outs")
        *fields, _ = schema_of(cls).operands
        if fields[0].arity == "many":
            draft.parts["inputs"] = inputs
        elif len(inputs) == len(fields):
            draft.parts.update({field.name: [value] for field, value in zip(fields, inputs, strict=True)})
        else:
            raise SchemaError(f"takes {len(fields)} inputs ({', '.join(f.name for f in fields)}), not {len(inputs)}")
        if len(inits) != 1:
            raise SchemaError(f"takes one operand in 'outs', not {len(inits)}")
        draft.parts["init"] = inits

    def print(self, p: Printer) -> str:
        return p.attr_dict(self, self._shown_first) + print_groups(self, p) + p.arrow_types(self.result_types)

    def _fits_custom_form(self) -> bool:
        return not self._regions

    def _implied(self) -> tuple[dict[str, Attribute], Sequence[Region]]:
        segments = {SEGMENTS: _segments(len(self._operands))} if self._shows_segments else {}
        if self._regions:
            return segments, ()
        body = self.body_for(_elements(self._operands), self._properties)
        shown = Region() if isinstance(body, str) else clone_region(body)
        shown._op = self  # so that its values are numbered after those around it
        return segments, (shown,)

    @classmethod
    def _drop_implied(
        cls,
        operands: Sequence[Value],
        inherent: dict[str, Attribute],
        attributes: dict[str, Attribute],
        regions: list[Region],
    ) -> None:
        attributes.pop(_CACHED_MAPS, None)
        if cls._shows_segments:
            given = [part.pop(key, None) for part in (inherent, attributes) for key in _SEGMENT_KEYS]
            stated = next((sizes for sizes in given if sizes is not None), None)
            if not operands or stated is not _segments(len(operands)):
                raise SchemaError(f"needs one init, and '{SEGMENTS}' to say so, as in array<i32: 2, 1>")
        if len(regions) != 1:
            raise SchemaError(f"has {len(regions)} regions, but takes 1")
        properties: dict[str, Attribute] = {}
        schema_of(cls).take_properties(attributes | inherent, properties)
        schema_of(cls).sizes("operand", len(operands))
        body = cls.body_for(_elements(operands), properties)
        if isinstance(body, Region) and not regions[0].is_empty and outline(regions[0]) == outline(body):
            regions.clear()


def _elements(operands: Sequence[Value]) -> tuple[Type, ...]:
    return tuple([element_of(value.type) for value in operands])


def parse_maps(p: Parser, draft: Draft) -> None:
    """`indexing_maps = [...]`, or nothing."""
    if p.accept("indexing_maps"):
        p.expect("=")
        draft.attributes["indexing_maps"] = p.attribute()


def print_maps(op: NamedOp, p: Printer) -> str:
    return f" indexing_maps = {p.attribute(op.properties['indexing_maps'])}"


def _segments(operands: int) -> Attribute:
    return DenseArrayAttr([operands - 1, 1], i32)
