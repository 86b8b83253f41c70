"""`#sparse_tensor.encoding`: the levels in which a sparse tensor stores its dims."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, final

from .dims import DYNAMIC, Dim, spell_shape
from .errors import InvalidTypeError, ShapeError
from .following import FollowsDims
from .interning import Attribute
from .opaque import OpaqueAttr, captured
from .shapes import leading_dim

_PROPERTIES = "nonunique", "nonordered", "soa"
_OPTIONS = "posWidth", "crdWidth", "explicitVal", "implicitVal"


class Level(NamedTuple):
    """One level of storage: `d1 floordiv 2 : compressed(nonunique)`."""

    dim: int
    block: str
    """Empty if the level holds the whole dim, and otherwise such as `floordiv 2` or `mod 2`."""
    format: str

    def __str__(self) -> str:
        return f"d{self.dim}{' ' * bool(self.block)}{self.block} : {self.format}"

    @property
    def is_tied_to_previous(self) -> bool:
        """Whether it has one entry for each entry of the level before it, as the later levels of a COO list do."""
        return self.format.startswith("singleton")


@final
class SparseEncoding(OpaqueAttr, FollowsDims["Attribute | None", Dim], names=("#sparse_tensor.encoding",), init=False):
    """`#sparse_tensor.encoding<{ map = (d0, d1) -> (d0 : dense, d1 : compressed) }>`, which `parse_attribute` gives.

    Any permutation follows. A dim that has a level to itself can go or be resized, and a new dim gets a dense level.
    """

    __slots__ = ("levels", "options")
    __match_args__ = ("levels", "options")
    levels: tuple[Level, ...]
    options: tuple[tuple[str, str], ...]

    def __new__(cls, levels: Iterable[Level], options: Iterable[tuple[str, str]] = ()) -> SparseEncoding:
        levels, options = tuple(levels), tuple(sorted(options, key=lambda option: _OPTIONS.index(option[0])))
        dims = sorted({level.dim for level in levels})
        if not levels or dims != list(range(len(dims))):
            raise InvalidTypeError("a sparse encoding needs at least one dim, and a level for each")
        spelled = f"({', '.join([f'd{dim}' for dim in dims])}) -> ({', '.join(map(str, levels))})"
        entries = ", ".join([f"{name} = {value}" for name, value in (("map", spelled), *options)])
        return cls._intern(f"#sparse_tensor.encoding<{{ {entries} }}>", None, levels, options, names_dims=True)

    @classmethod
    def _read(cls, body: str) -> SparseEncoding:
        """Slices, symbols and named levels are not read, so an encoding with those stays text."""
        before, dims, levels, after = captured(r"\{([^()]*?)map = \(([\w$.,\s]*)\) -> \((.*)\)([^()]*)\}", body)
        names = [name.strip() for name in dims.split(",")]
        made = cls(
            [_read_level(level, names) for level in re.split(r",(?![^(\[]*[)\]])", levels)],
            _read_options(f"{before},{after}"),
        )
        made.verify_shape([DYNAMIC] * len(names))
        return made

    def verify_shape(self, shape: Sequence[Dim]) -> None:
        if len(shape) != len({level.dim for level in self.levels}):
            raise InvalidTypeError(f"{self} does not have the rank of {spell_shape(shape)}")

    def permute(self, order: tuple[int, ...]) -> SparseEncoding:
        return SparseEncoding([level._replace(dim=order.index(level.dim)) for level in self.levels], self.options)

    def drop_dim(self, position: int) -> SparseEncoding:
        at = self._own_level(position)
        if any(level.is_tied_to_previous for level in self.levels[at : at + 2]):
            raise ShapeError(f"dim {position} shares a list of coordinates with another dim in {self}")
        if len(self.levels) == 1:
            raise ShapeError("a sparse tensor has at least one dim")
        kept = [level for level in self.levels if level.dim != position]
        return SparseEncoding([level._replace(dim=level.dim - (level.dim > position)) for level in kept], self.options)

    def insert_dim(self, position: int) -> SparseEncoding:
        """Its level goes before that of the next dim, or last."""
        levels = [level._replace(dim=level.dim + (level.dim >= position)) for level in self.levels]
        at = next((n for n, level in enumerate(levels) if level.dim == position + 1), len(levels))
        if at < len(levels) and levels[at].is_tied_to_previous:
            raise ShapeError(f"a new dim {position} would stand inside the list of coordinates of {self}")
        if at == len(levels) and levels[-1].format.startswith("structured"):
            raise ShapeError(f"no level can follow the structured one of {self}")
        is_batch = at < len(levels) and levels[at].format == "batch"
        levels.insert(at, Level(position, "", "batch" if is_batch else "dense"))
        return SparseEncoding(levels, self.options)

    def set_dim(self, position: int, size: Dim) -> SparseEncoding:
        for level in self.levels:
            if level.dim == position and level.block and size is not DYNAMIC and size % int(level.block.split()[1]):
                raise ShapeError(f"a size of {size} is no whole number of the blocks of dim {position} in {self}")
        return self

    def reshape_dims(self, position: int, before: tuple[Dim, ...], after: tuple[Dim, ...]) -> Attribute | None:
        formats = [self.levels[self._own_level(position + n)].format for n in range(len(before))]
        if not set(formats) <= {"dense", formats[leading_dim(before)]}:
            raise ShapeError(f"no one level of {self} stands for its {' and '.join(formats)} ones")
        return super().reshape_dims(position, before, after)

    def _own_level(self, dim: int) -> int:
        at, *others = [n for n, level in enumerate(self.levels) if level.dim == dim]
        if others or self.levels[at].block:
            raise ShapeError(f"dim {dim} is stored in blocks by {self}")
        return at

    def __repr__(self) -> str:
        return self.text


def _read_level(text: str, names: list[str]) -> Level:
    kinds = r"dense|batch|compressed|loose_compressed|singleton|structured \[ \d+ , \d+ \]"
    name, operator, size, kind, listed = captured(
        rf"([\w$.]++) (?:(floordiv|mod)\b (\d+))? : ({kinds}) (?:\((.*)\))?", text
    )
    properties = sorted({word.strip() for word in listed.split(",") if listed}, key=_PROPERTIES.index)
    format = "".join(kind.split()).replace(",", ", ") + (f"({', '.join(properties)})" if properties else "")
    if operator and not int(size):
        raise ValueError("a block of size 0")
    return Level(names.index(name), f"{operator} {int(size)}" if operator else "", format)


def _read_options(text: str) -> list[tuple[str, str]]:
    """A width of 0 is the default, which MLIR leaves out."""
    entries = [captured(r"(\w+) = ([\w.+-]+) (?:: (\w+))?", entry) for entry in text.split(",") if entry.strip()]
    return [
        (name, f"{value} : {type}" if type else value) for name, value, type in entries if (value, type) != ("0", "")
    ]
