"""`Operation`, the base of every op. An op's kind, attributes and result types never change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from operator import attrgetter
from types import MappingProxyType, MethodType
from typing import Any, ClassVar, Self, TypeAlias, TypeVar, dataclass_transform, get_type_hints, overload

from ..types.attributes import AttributeLike, to_attributes
from ..types.errors import ShapedTypesError
from ..types.interning import Attribute, Type
from . import cloning, fields, names, registry, trials
from .assembly import Metadata
from .blocks import Block, Region, register_uses
from .diagnostics import Notes, describe_place, diagnose, emit
from .errors import IRError, VerificationError
from .locations import UNKNOWN, Location, Origin, merged_location
from .schema import KnownTypes, Schema, SchemaError
from .traits import ALLOCATES, ISOLATED, PURE, READS, RECURSIVE_EFFECTS, SYMBOL_TABLE, TERMINATOR, Effect, Trait
from .values import Value

_Op = TypeVar("_Op", bound="Operation")
_NO_ATTRIBUTES: dict[str, Attribute] = {}


class _Slotted(type):
    """Gives every op class empty `__slots__`, so that no attribute can be set on an op."""

    def __new__(
        mcs, class_name: str, bases: tuple[type, ...], namespace: dict[str, object], /, **options: object
    ) -> _Slotted:
        return super().__new__(mcs, class_name, bases, {"__slots__": (), **namespace}, **options)


@dataclass_transform(
    frozen_default=True,
    eq_default=False,
    field_specifiers=(
        fields.operand,
        fields.optional_operand,
        fields.operands,
        fields.mixed_indices,
        fields.result,
        fields.optional_result,
        fields.results,
        fields.given_type,
        fields.given_types,
        fields.attribute,
        fields.region,
        fields.regions,
        fields.successor,
        fields.successors,
        fields.builtin_field,
    ),
)
class _Stored(metaclass=_Slotted):
    """What an op stores. It stands apart from `Operation` so that type checkers do not take these for fields."""

    __slots__ = (
        *("_operands", "_segments", "_results", "_properties", "_attributes", "_regions", "_successors"),
        *("_location", "_origin", "_block", "_previous", "_next", "_erased", "_is_root", "_keeps_names", "_metadata"),
        "_order",
    )
    _operands: list[Value]
    _segments: tuple[int, ...] | None
    _results: tuple[Value, ...]
    _properties: dict[str, Attribute]  # never changed, so copies share it
    _attributes: dict[str, Attribute]  # likewise
    _regions: tuple[Region, ...]
    _successors: tuple[Block, ...]
    _location: Location | None  # None stands for the origin, or for nothing known yet
    _origin: Origin | None
    _block: Block | None
    _previous: Operation | None
    _next: Operation | None
    _order: int  # set when it is linked; see order.py
    _erased: bool
    _is_root: bool  # its regions are attached, whether or not it is
    _keeps_names: bool  # of a root
    _metadata: Metadata | None  # of a root


def _attributes(op: Operation) -> Mapping[str, Attribute]:
    """The attributes that users and passes attach, apart from those that are the op's own fields."""
    return MappingProxyType(op._attributes)


def _location(op: Operation) -> Location:
    """Where it came from. A new op without one takes that of the op it replaces."""
    return op._location or (op._origin[0].locate(op._origin[1]) if op._origin else UNKNOWN)


def _effect_inside(region: Region) -> Effect:
    """While an op that writes stays where it was found, that is the answer at each level of a nest, with no search."""
    if region._writer is not None:
        writer, home = region._writer
        if home is not None and home._live and writer._block is home and writer.effect() is Effect.WRITE:
            return Effect.WRITE
        region._writer = None
    worst = Effect.NONE
    for block in region._blocks:
        for op in block:
            worst = max(worst, op.effect())
            if worst is Effect.WRITE:
                deeper = [inner._writer for inner in op._regions if inner._writer]
                region._writer = deeper[0] if deeper and type(op).effect is Operation.effect else (op, block)
                return worst
    return worst


class Operation(_Stored):
    """The base of every op.

    A subclass declares its fields, and gets from them its constructor, accessors, `match` support, structural
    checks and, with a `syntax` string, its parser and printer:

        class ShapeCastOp(Operation, name="vector.shape_cast", traits=(PURE,)):
            source: Value = operand(VectorType)
            result_type: VectorType = given_type()
            result: Value[VectorType] = result(VectorType)
            syntax = "$source attr-dict `:` type($source) `to` type($result)"

    A class with no `name` is a base for others, which inherit its fields and traits.
    """

    name: ClassVar[str]
    traits: ClassVar[frozenset[Trait]] = frozenset()
    syntax: ClassVar[str | None] = None
    parents: ClassVar[tuple[str, ...]] = ()
    """The names of the ops that it may stand directly in; any, if there are none."""
    default_dialect: ClassVar[str] = ""
    """The dialect whose prefix may be left out directly inside its regions."""
    equal_segments: ClassVar[bool] = False
    """Whether its groups of operands all have one length, so that MLIR stores no `operandSegmentSizes`."""
    declared_fields: ClassVar[Mapping[str, fields.Field]] = MappingProxyType({})
    """Its fields by name, in their order. Each has a `kind`, such as "operand", an `arity`, and a property's `key`."""
    property_names: ClassVar[frozenset[str]] = frozenset()
    """MLIR's names for the attributes behind its fields, which cannot be among its other attributes."""
    _schema: ClassVar[Schema] = Schema((), False)
    _effect: ClassVar[Effect] = Effect.WRITE

    attributes: Mapping[str, Attribute] = fields.builtin_field(_attributes, default=None, kw_only=True)
    location: Location = fields.builtin_field(_location, default=None, kw_only=True)

    def __init_subclass__(cls, *, name: str | None = None, traits: Iterable[Trait] = ()) -> None:
        super().__init_subclass__()
        bases = [base for base in reversed(cls.__bases__) if issubclass(base, Operation)]
        cls.traits = frozenset(traits).union(*[base.traits for base in bases])
        effects = {PURE: Effect.NONE, RECURSIVE_EFFECTS: Effect.NONE, READS: Effect.READ, ALLOCATES: Effect.ALLOCATE}
        cls._effect = max([effects[trait] for trait in cls.traits if trait in effects], default=Effect.WRITE)
        declared = {key: value for key, value in vars(cls).items() if isinstance(value, fields.Field)}
        if declared or len(bases) > 1:
            merged = {key: field for base in bases for key, field in base._schema.fields.items()}
            for key, field in declared.items():
                if key != "result_types" and hasattr(Operation, key):
                    raise TypeError(f"{cls.__name__}.{key} hides a member of every op; give the field another name")
                merged[key] = replace(field, name=key, key=field.key or (key if field.codec else ""))
            schema = cls._schema = Schema(merged.values(), cls.equal_segments)
            cls.declared_fields, cls.property_names = MappingProxyType(schema.fields), frozenset(schema.properties)
            for key, field in merged.items():
                setattr(cls, key, property(schema.accessor(field)))
            positional = tuple([field.name for field in schema.parameters if not field.kw_only])
            type.__setattr__(cls, "__match_args__", positional)
        type.__setattr__(cls, "__init__", _LazyConstructor())
        if name is not None:
            if cls._schema.infers and cls.infer_types is Operation.infer_types:
                raise TypeError(f"{cls.__name__} needs, for each result, a type= rule, a given type or infer_types()")
            cls.name = name
            registry.register(cls)

    # Hooks for a subclass

    def verify(self) -> None:
        """Check the op's own rules, and `raise self.error(...)` for a broken one.

        By now its operands and results meet their declarations, its regions have the declared blocks and
        terminators, and the ops inside it are verified.
        """

    def fold(self) -> Folded | None:
        """What the op can be replaced with at no cost, if anything. It must not change the IR."""
        return None

    def operands_changed(self) -> None:
        """Called when a change gives the op another operand, so that it can forget what it worked out from the old."""

    def infer_types(self) -> Sequence[Type]:
        """The types of all its results, where its declaration does not say. Its other fields can be read."""
        raise NotImplementedError

    def result_names(self) -> Sequence[str | None]:
        """A name or None for each result, used where it has none when it is inserted."""
        return self._schema.result_names

    def argument_names(self, region: Region) -> Sequence[str | None]:
        """Likewise for the arguments of a region's entry block."""
        return ()

    def effect(self) -> Effect:
        """The worst that it may do. The traits decide this, and an op with none of them may do anything."""
        worst = self._effect
        if RECURSIVE_EFFECTS in self.traits:
            for region in self._regions:
                worst = max(worst, _effect_inside(region))
        return worst

    # Hooks for an op that implies parts which its generic form spells out, as a named linalg op does its body

    @classmethod
    def _drop_implied(
        cls,
        operands: Sequence[Value],
        inherent: dict[str, Attribute],
        attributes: dict[str, Attribute],
        regions: list[Region],
    ) -> None:
        """Check those parts of a generic form that is being read, and take them out."""

    def _implied(self) -> tuple[dict[str, Attribute], Sequence[Region]]:
        """The properties and regions that its generic form shows besides its own."""
        return {}, ()

    def _fits_custom_form(self) -> bool:
        """False for the rare op that its custom form cannot express, which is then written in generic form."""
        return True

    # Reading

    @property
    def operands(self) -> tuple[Value, ...]:
        return tuple(self._operands)

    @property
    def results(self) -> tuple[Value, ...]:
        return self._results

    @property
    def operand_types(self) -> Sequence[Type]:
        return tuple([value._type for value in self._operands])

    @property
    def result_types(self) -> Sequence[Type]:
        return tuple([value._type for value in self._results])

    @property
    def properties(self) -> Mapping[str, Attribute]:
        """The attributes behind its fields, under MLIR's names for them."""
        return MappingProxyType(self._properties)

    @property
    def regions(self) -> tuple[Region, ...]:
        return self._regions

    @property
    def successors(self) -> tuple[Block, ...]:
        return self._successors

    @property
    def block(self) -> Block | None:
        return self._block

    @property
    def segment_sizes(self) -> tuple[int, ...] | None:
        """How many operands each operand field has, in an op for which MLIR stores `operandSegmentSizes`."""
        return self._segments

    @property
    def previous_op(self) -> Operation | None:
        return self._previous

    @property
    def next_op(self) -> Operation | None:
        return self._next

    @property
    def source_place(self) -> str:
        """`file:line:col` in the text that it was read from, or else of its location. Empty if neither is known."""
        return describe_place(self._origin, self._location or UNKNOWN)

    @property
    def parent(self) -> Operation | None:
        """The op whose region it is in."""
        region = self._block and self._block._region
        return region and region._op

    @property
    def is_terminator(self) -> bool:
        return TERMINATOR in self.traits

    @property
    def in_module(self) -> bool:
        """Whether there is a symbol table around it, so that the symbols it refers to must exist."""
        op = self.parent
        while op is not None and SYMBOL_TABLE not in op.traits:
            op = op.parent
        return op is not None

    def ancestor(self, kind: type[_Op]) -> _Op | None:
        """The nearest op of this class around it."""
        op = self.parent
        while op is not None and not isinstance(op, kind):
            op = op.parent
        return op

    @overload
    def walk(self) -> Iterator[Operation]: ...
    @overload
    def walk(self, kind: type[_Op]) -> Iterator[_Op]: ...
    def walk(self, kind: type[Operation] | None = None) -> Iterator[Operation]:
        """This op and all inside it, or those of one class, in the order of the text."""
        stack: list[Iterator[Operation]] = [iter((self,))]
        while stack:
            for op in stack[-1]:
                if kind is None or isinstance(op, kind):
                    yield op
                if op._regions and not op._erased:
                    stack += [iter(block) for region in reversed(op._regions) for block in reversed(region._blocks)]
                    break
            else:
                stack.pop()

    def error(self, message: str, notes: Notes = ()) -> VerificationError:
        """An error to raise, which names the op and points at it. Each note is another op and a message about it."""
        return VerificationError.at(self, f"'{self.name}' {message}", notes)

    def emit_warning(self, message: str, notes: Notes = ()) -> None:
        """Report a warning at this op, and go on. It goes to standard error, or where `handle_diagnostics` says."""
        emit(diagnose("warning", message, self._origin, self._location, notes))

    def emit_remark(self, message: str, notes: Notes = ()) -> None:
        """Likewise a remark."""
        emit(diagnose("remark", message, self._origin, self._location, notes))

    # Deriving

    def replace(self, **changes: object) -> Self:
        """A new op with these fields changed, which is not in any block. Regions that are not given are cloned."""
        schema, given = self._schema, dict(changes)
        for field in schema.parameters:
            if field.name not in given:
                value = getattr(self, field.name)
                if field.kind == "region":
                    value = cloning.clone_region(value) if field.arity == "one" else map(cloning.clone_region, value)
                given[field.name] = value
        constructor: Callable[..., Self] = type(self)
        copy = constructor(**given)
        for key, field in schema.properties.items():  # a default that was written out, or left out, stays so
            if field.name not in changes:
                copy._properties.pop(key, None)
                if key in self._properties:
                    copy._properties[key] = self._properties[key]
        for key in self._properties.keys() - self.property_names:  # those of a newer MLIR, which are only hints
            copy._properties[key] = self._properties[key]
        if "attributes" not in changes:
            copy._attributes = self._attributes
        if "location" not in changes:
            copy.located_like(self)
        return copy

    def located_like(self, source: Operation, *merged: Operation) -> Self:
        """Give this new op the location of another, fused with those of `merged`, and return it."""
        if self._block is not None and self._block._live:
            raise IRError(f"this '{self.name}' is inserted already, so its location stays")
        self._location = merged_location([op.location for op in (source, *merged)]) if merged else source._location
        self._origin = source._origin
        return self

    def retyped(self, operands: Sequence[Value], result_types: Sequence[Type]) -> Self:
        """A new op of any kind with other operands, as many as it had, and other result types."""
        if len(operands) != len(self._operands) or len(result_types) != len(self._results):
            raise self.error(
                f"has {len(self._operands)} operands and {len(self._results)} results, and so must its copy"
            )
        copy = cloning.clone(self)
        copy._operands = list(operands)
        copy._make_results(result_types)
        return copy

    def __str__(self) -> str:
        text: str = import_module("shapedtypes.syntax").print_ir(self)
        return text.removesuffix("\n")

    def __repr__(self) -> str:
        """A module or a function shows as its text, less the weights. Any other op takes one line."""
        if ISOLATED in self.traits:
            text: str = import_module("shapedtypes.syntax").print_ir(self, elide_elements=16, elide_resources=0)
            return text.removesuffix("\n")
        return f"<{self.name}: {', '.join(map(str, self.operand_types))} -> {', '.join(map(str, self.result_types))}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str] | None:
        """IPython and notebooks ask this first, and so show a module without its weights."""
        return {"text/plain": repr(self)} if ISOLATED in self.traits else None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis shows the op in a falsifying example as its whole text."""
        printer.text(f"parse_module(r'''\n{self}\n''')" if self.name == "builtin.module" else str(self))

    def __copy__(self) -> Self:
        return cloning.clone(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        mapping = cloning.IRMapping()
        copy = cloning.clone(self, mapping)
        memo.update({id(part): twin for part, twin in mapping._entries.items()})
        return copy

    def __reduce__(self) -> tuple[object, ...]:
        reduced: tuple[object, ...] = import_module("shapedtypes.syntax").pickling.reduce(self)
        return reduced

    # Construction, in the steps that the constructor and `assemble` share

    def _setup(
        self,
        operands: list[Value],
        segments: tuple[int, ...] | None,
        properties: dict[str, Attribute],
        regions: Sequence[Region],
        successors: Sequence[Block],
    ) -> None:
        self._operands = operands
        self._segments = segments
        self._properties = properties
        self._attributes = _NO_ATTRIBUTES
        self._regions = tuple(regions)
        self._successors = tuple(successors)
        self._results = ()
        self._location = self._origin = self._block = self._previous = self._next = self._metadata = None
        self._keeps_names = True
        self._erased = self._is_root = False
        for region in regions:
            region._op = self

    def _make_results(self, types: Sequence[Type]) -> None:
        if len(types) == 1:
            self._results = (Value(types[0], self, None, 0),)
        else:
            self._results = tuple([Value(found, self, None, n) for n, found in enumerate(types)])

    def _result_types_from(self, known: KnownTypes) -> Sequence[Type]:
        types: list[Type] = []
        for field in self._schema.results:
            if field.name not in known:
                self._schema.check_operands(self)
                return self.infer_types()
            types += known[field.name]
        return types

    def _become_root(self) -> None:
        """Attach the regions of an isolated op. They use nothing from outside, so that leaves no trace there."""
        operands, self._operands = self._operands, []
        register_uses(self)
        trials.note_uses([self])
        self._operands, self._is_root = operands, True


Folded: TypeAlias = Value | Attribute | Sequence[Value | Attribute] | Operation
"""What an op folds to: a value or a constant for each result, or one new op with the same result types."""


def _construct(
    op: Operation, values: Sequence[object], attributes: Mapping[str, AttributeLike] | None, location: Location | None
) -> None:
    schema = op._schema
    known = schema.store(op, values)
    try:
        if schema.typed:
            schema.complete_types(known, {})
        op._make_results(op._result_types_from(known))
        if attributes:
            op._attributes = to_attributes(attributes)
            if own := op._attributes.keys() & schema.properties.keys():
                raise SchemaError(f"has a field for {min(own)!r}, so that cannot be among its other attributes")
        if location is not None and not isinstance(location, Location):
            raise SchemaError(f"needs a Location as its location, not {location!r}")
        if ISOLATED in op.traits:
            for region in op._regions:
                names.suggest_in(region, region._blocks)
    except Exception as fault:
        for region in op._regions:
            region._op = None
        if not isinstance(fault, SchemaError | ShapedTypesError):
            raise
        raise (fault if isinstance(fault, IRError) else op.error(str(fault))) from None
    op._location = None if location is UNKNOWN else location
    if ISOLATED in op.traits:
        op._become_root()
        names.name_inside(op, None)


class _LazyConstructor:
    """Compiles a class's `__init__` when it is first looked up, so a class that is never constructed costs nothing."""

    def __get__(self, op: Operation | None, cls: type[Operation]) -> Callable[..., None]:
        compiled = cls._schema.constructor(_construct if hasattr(cls, "name") else _refuse_unnamed)
        compiled.__qualname__ = cls.__name__
        type.__setattr__(cls, "__init__", compiled)
        return compiled if op is None else MethodType(compiled, op)


class _LazySignature:
    """Gives `help()` and `inspect.signature` a class's fields with their types, which are slow to work out."""

    def __get__(self, op: Operation | None, cls: type[Operation]) -> object:
        from inspect import Parameter, get_annotations, signature

        _, *parameters = signature(cls.__init__).parameters.values()
        try:
            hints = get_type_hints(cls)
        except NameError:  # an annotation names something that is local to a function
            hints = {key: hint for base in reversed(cls.__mro__) for key, hint in get_annotations(base).items()}
        typed = [parameter.replace(annotation=hints.get(parameter.name, Parameter.empty)) for parameter in parameters]
        return signature(cls.__init__).replace(parameters=typed)


def _refuse_unnamed(op: Operation, *given: object) -> None:
    name = type(op).__name__
    raise TypeError(f'{name} is only a base: an op is declared as class {name}(..., name="dialect.op")')


type.__setattr__(Operation, "__init__", _LazyConstructor())
type.__setattr__(Operation, "__signature__", _LazySignature())
# These are read for every op of every pass, and a getter in C takes half the time.
for _name in "results", "regions", "successors", "block":
    type.__setattr__(Operation, _name, property(attrgetter(f"_{_name}")))
type.__setattr__(Operation, "next_op", property(attrgetter("_next")))
