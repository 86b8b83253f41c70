"""`--verify-diagnostics`: matching what is reported against comments such as `// expected-error @+1 {{message}}`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..ir.diagnostics import Diagnostic, diagnose
from ..ir.errors import IRError, ToolError
from ..ir.locations import UNKNOWN, FileLocation, Source, file_location
from ..types.errors import ShapedTypesError

_comment = re.compile(
    r"expected-(?P<severity>error|warning|remark|note)(?P<is_regex>-re)? *"
    r"(?:@(?P<where>[+-][0-9]{1,9}|above|below|unknown))? *\{\{(?P<text>.*)\}\}\s*$"
).search
_lines = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+").finditer
_POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


@dataclass
class _Expected:
    severity: str
    text: str
    regex: re.Pattern[str]
    offset: int
    line: int | None  # None for a diagnostic that has no place
    is_met: bool = False

    def fits(self, message: str) -> bool:
        """MLIR has "'a.b' op needs" where we have "'a.b' needs", and a test may spell either."""
        return any(map(self.regex.search, (message, re.sub(r"^'[\w.$]+' ", r"\g<0>op ", message))))


class Expectations:
    """Those of one file, or one part of a file. With `only_expected`, other diagnostics are let pass."""

    def __init__(self, source: Source, *, only_expected: bool) -> None:
        self._source, self._only_expected = source, only_expected
        self._complaints: list[Diagnostic] = []
        self._expected: list[_Expected] = []
        below: list[_Expected] = []
        last_plain = -1  # `@above` and `@below` name the nearest line that holds no expectation
        for number, line in enumerate(_lines(source.text), source.first_line):
            found = _comment(line[0]) if "expected-" in line[0] else None
            if found is None:
                for expected in below:
                    expected.line = number
                below, last_plain = [], number
                continue
            offset, where = line.start() + found.start(), found["where"] or "+0"
            try:
                regex = _compile(found["text"]) if found["is_regex"] else re.compile(re.escape(found["text"]))
            except re.error as error:
                self._complain_at(offset, f"invalid regex: {error.msg}")
                continue
            named = {"above": last_plain, "below": -1, "unknown": None}
            target = named[where] if where in named else number + int(where)
            self._expected.append(_Expected(found["severity"], found["text"], regex, offset, target))
            if where == "below":
                below.append(self._expected[-1])

    def take_error(self, error: ShapedTypesError) -> bool:
        """Returns whether it is a diagnostic of the program, as a tool that is missing or has crashed is not."""
        if isinstance(error, ToolError):
            for diagnostic in error.diagnostics:
                self.take(diagnostic)
            return any(found.severity == "error" for found in error.diagnostics)
        if isinstance(error, IRError):
            rest = str(error).partition(f"error: {error.message}")[2].removeprefix("\n")
            self._take_one(Diagnostic("error", error.message, error.location, rest))
            for note in error.notes:
                self._take_one(note)
        return isinstance(error, IRError)

    def take(self, diagnostic: Diagnostic) -> None:
        for each in (diagnostic, *diagnostic.notes):
            self._take_one(each)

    def _take_one(self, diagnostic: Diagnostic) -> None:
        place, severity = file_location(diagnostic.location), diagnostic.severity
        fitting = [each for each in self._expected if self._is_at(each, place) and each.fits(diagnostic.message)]
        if matching := [each for each in fitting if each.severity == severity]:
            next((each for each in matching if not each.is_met), matching[0]).is_met = True
        elif self._only_expected:
            return
        elif fitting:
            problem = f"'{severity}' diagnostic emitted when expecting a '{fitting[-1].severity}'"
            self._complain_at(fitting[-1].offset, problem)
        else:
            problem = f"unexpected {severity}: {diagnostic.message}"
            self._complaints.append(Diagnostic("error", problem, diagnostic.location, diagnostic.excerpt))

    def _is_at(self, expected: _Expected, place: FileLocation | None) -> bool:
        if place is None:
            return expected.line is None
        return place.file == self._source.name and place.line == expected.line

    def _complain_at(self, offset: int, message: str) -> None:
        self._complaints.append(diagnose("error", message, (self._source, offset), UNKNOWN))

    def complaints(self) -> list[Diagnostic]:
        """All that went against the expectations. Ask once, at the end."""
        for expected in self._expected:
            if not expected.is_met:
                self._complain_at(expected.offset, f'expected {expected.severity} "{expected.text}" was not produced')
        return self._complaints


def _compile(text: str) -> re.Pattern[str]:
    """Plain text, with regular expressions between `{{` and `}}`."""
    pieces = re.split(r"\{\{(.*?)\}\}", text)
    if "{{" in pieces[-1]:
        raise re.error("a '{{' has no '}}'")
    for position, piece in enumerate(pieces):
        if position % 2:
            spelled = re.sub(r"\[:(\w+):\]", lambda named: _POSIX_CLASSES.get(named[1], named[0]), piece)
            pieces[position] = f"(?:{spelled})"
        else:
            pieces[position] = re.escape(piece)
    return re.compile("".join(pieces))
