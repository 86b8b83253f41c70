"""The hints that `memref.prefetch` and `affine.prefetch` share."""

from __future__ import annotations

from ..ir import Operation, attribute
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import BOOL, I32


class Prefetch(Operation):
    is_write: bool = attribute(BOOL, key="isWrite")
    locality_hint: int = attribute(I32, key="localityHint")
    is_data_cache: bool = attribute(BOOL, key="isDataCache")

    @classmethod
    def parse_hints(cls, p: Parser, draft: Draft) -> None:
        def choice(no: str, yes: str) -> bool:
            if p.token not in (no, yes):
                raise p.unexpected(f"'{no}' or '{yes}'")
            return p.advance() == yes

        draft.set(is_write=choice("read", "write"))
        p.expect(",")
        p.expect("locality")
        draft.set(locality_hint=p.enclosed("<>", p.integer))
        p.expect(",")
        draft.set(is_data_cache=choice("instr", "data"))

    def print_hints(self, p: Printer) -> str:
        access, cache = "write" if self.is_write else "read", "data" if self.is_data_cache else "instr"
        return f"{access}, locality<{self.locality_hint}>, {cache}"

    def verify(self) -> None:
        super().verify()
        if not 0 <= self.locality_hint <= 3:
            raise self.error(f"needs a locality from 0 to 3, not {self.locality_hint}")
