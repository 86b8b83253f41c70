"""What names a dim follows it, or the change is refused: the one rule of builders, shape algebra and passes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .attributes import FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr, UnitAttr
from .dims import spell_shape
from .errors import FollowError
from .extensions import DialectAttr, OpaqueAttr, OpaqueType
from .interning import Attribute, Type

# `#a.b`, `#a.b<keyword>`, and MLIR's other spellings of those: `#a<b>`, `#a<b keyword>` and `#a<b<keyword>>`.
_WORD = r"\s*[a-zA-Z_][\w$.]*+\s*"
_is_keyword_attribute = re.compile(rf"#[\w$.]+(?:<(?:{_WORD}(?:{_WORD}|<{_WORD}>\s*)?)?>)?", re.ASCII).fullmatch
# Only a type that is quantized along axes has braces, around its scales.
_names_axes = re.compile(r"!quant[.<]\s*uniform\s*<[^{]*\{|!vhlo[.<]\s*quant_per_axis").search


def may_name_dims(part: Attribute | Type) -> bool:
    """Whether an encoding, layout or element type could hold a position, a size or the rank of its shape.

    An attribute could, unless it is one plain value or has no parameter but a keyword. An element type could only if
    its dialect is known to do so.
    """
    if isinstance(part, Type):
        return isinstance(part, OpaqueType) and _names_axes(str(part)) is not None
    if isinstance(part, OpaqueAttr | DialectAttr):
        return _is_keyword_attribute(str(part)) is None
    return not isinstance(part, StringAttr | IntegerAttr | FloatAttr | UnitAttr | SymbolRefAttr)


class Trail(NamedTuple):
    """What has become of a shape's dims since an encoding, element type or layout described them."""

    start: tuple[object, ...]
    origins: tuple[int | None, ...] | None
    """For each dim, its position in `start`, or None if it is new. None once a shape of another rank was set."""
    is_vouched: bool
    """Whether the chain itself set that part, and so is taken at its word."""

    @staticmethod
    def at(shape: Iterable[object], *, is_vouched: bool = False) -> Trail:
        start = tuple(shape)
        return Trail(start, tuple(range(len(start))), is_vouched)

    def moved(self, sources: Iterable[int | None] | None) -> Trail:
        """The trail once dim n is the present dim `sources[n]`, or a new one."""
        if self.origins is None or sources is None:
            return Trail(self.start, None, self.is_vouched)
        return Trail(self.start, tuple([None if n is None else self.origins[n] for n in sources]), self.is_vouched)

    @property
    def kept(self) -> list[int]:
        """The dims of `start` that are still there, in their present order."""
        return [origin for origin in self.origins or () if origin is not None]

    @property
    def is_in_place(self) -> bool:
        """Whether no dim came, went or moved. Sizes may have changed."""
        return self.origins == tuple(range(len(self.start)))

    def resized(self, shape: Iterable[object]) -> Iterator[int]:
        """The dims of `shape`, the present one, that have another size than they had. A new dim had size 1."""
        for dim, (origin, size) in enumerate(zip(self.origins or (), shape, strict=False)):
            if size != (1 if origin is None else self.start[origin]):
                yield dim

    def refusal(self, shape: Iterable[object], reason: str, setter: str) -> FollowError:
        before, after = spell_shape(self.start), spell_shape(tuple(shape))
        change = f"move the dims of shape {before}" if before == after else f"change shape {before} to {after}"
        return FollowError(f"cannot {change}: {reason}; call {setter}")

    def require_unchanged(self, shape: tuple[object, ...], part: str, setter: str) -> None:
        """Refuse any change on behalf of a part, such as "the layout #a.b<2>", that cannot follow one."""
        if not self.is_vouched and not (self.is_in_place and shape == self.start):
            raise self.refusal(shape, f"{part} does not say how it follows its dims", setter)
