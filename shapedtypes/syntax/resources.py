"""The `{-# ... #-}` section at the end of a file, which holds the blobs that `dense_resource` attributes name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..ir.assembly import Metadata
from ..ir.locations import Source
from ..types.attributes import checked_alignment, quote, spell_name
from ..types.opaque import Blob
from .scanner import STRING, Scanner

_up_to_section = re.compile(rf'(?:[^"/{{]++|{STRING}|//[^\r\n]*+|[/"]|\{{(?!-#))*+').match
_BUILTIN = "dialect_resources", "builtin"


class Resources:
    """A file's resources. They follow their uses, so they are read ahead, and an attribute then owns its blob."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.blobs: dict[str, Blob] = {}
        self.foreign: Metadata = {}
        self.ends: dict[int, int] = {}

    def blob(self, name: str, offset: int) -> Blob | None:
        """The blob of this name, for an attribute that ends at `offset`."""
        while name not in self.blobs and offset < len(self.source.text):
            offset = max([offset, *self.ends.values()])
            match = _up_to_section(self.source.text, offset)
            assert match is not None
            offset = self.read(match.end())
        return self.blobs.get(name)

    def read(self, start: int) -> int:
        """Read the section that starts here, unless that was done before. Returns where it ends."""
        if start not in self.ends:
            scanner = Scanner(self.source)
            scanner._jump(start)
            if scanner.accept("{-#"):
                if scanner.token != "#-}":
                    scanner.separated(lambda: self._section(scanner))
                scanner.expect("#-}")
            self.ends[start] = scanner.offset
        return self.ends[start]

    def _section(self, scanner: Scanner) -> None:
        if scanner.token not in ("dialect_resources", "external_resources"):
            raise scanner.unexpected("'dialect_resources' or 'external_resources'")
        section = scanner.advance()
        scanner.expect(":")
        scanner.listed("{}", lambda: self._owner(scanner, section))

    def _owner(self, scanner: Scanner, section: str) -> None:
        owner = scanner.keyword("the name of a dialect or tool")
        scanner.expect(":")
        scanner.listed("{}", lambda: self._entry(scanner, section, owner))

    def _entry(self, scanner: Scanner, section: str, owner: str) -> None:
        key = scanner.name()
        scanner.expect(":")
        if (section, owner) != _BUILTIN:
            text = scanner.advance() if scanner.token in ("true", "false") else quote(scanner.string())
            self.foreign.setdefault(section, {}).setdefault(owner, {})[key] = text
            return
        offset, data = scanner.offset, scanner._hex_string()
        alignment = int.from_bytes(data[:4], "little")
        if len(data) < 4 or alignment & alignment - 1:
            raise scanner.error(f"the blob {key!r} must start with its alignment, a power of 2 in four bytes", offset)
        self.blobs[key] = data[4:], checked_alignment(alignment)


def spell_resources(blobs: Mapping[str, Blob], foreign: Metadata, longest: int | None = None) -> Iterator[str]:
    """The section's text, in pieces small enough to write out one by one, less the values longer than `longest`."""
    groups: list[tuple[str, str, Mapping[str, str | Blob]]] = [(*_BUILTIN, blobs)]
    groups += [(section, owner, entries) for section, owners in foreign.items() for owner, entries in owners.items()]
    sections: dict[str, dict[str, Mapping[str, str | Blob]]] = {}
    for section, owner, entries in groups:
        if kept := {key: value for key, value in entries.items() if longest is None or _length(value) <= longest}:
            sections.setdefault(section, {})[owner] = kept
    for n, (section, contents) in enumerate(sections.items()):
        yield f",\n  {section}: {{" if n else f"\n{{-#\n  {section}: {{"
        for m, (owner, entries) in enumerate(contents.items()):
            yield f"{',' if m else ''}\n    {owner}: {{"
            for k, (key, value) in enumerate(entries.items()):
                yield f"{',' if k else ''}\n      {spell_name(key)}: "
                yield from [value] if isinstance(value, str) else _spell_blob(*value)
            yield "\n    }"
        yield "\n  }"
    yield "\n#-}\n" if sections else ""


def _length(value: str | Blob) -> int:
    """That of its text, with the quotes."""
    return len(value) if isinstance(value, str) else len('"0x00000000"') + 2 * len(value[0])


def _spell_blob(data: bytes, alignment: int) -> Iterator[str]:
    yield f'"0x{alignment.to_bytes(4, "little").hex().upper()}'
    for start in range(0, len(data), 1 << 19):
        yield data[start : start + (1 << 19)].hex().upper()
    yield '"'
