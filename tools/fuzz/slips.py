"""Small mistakes, such as a rewrite makes, planted in the text of a program."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from shapedtypes import ShapedTypesError
from shapedtypes.syntax import parse_module


class Slip(NamedTuple):
    kind: str
    line: str
    """The line as it is with the slip."""
    program: str


class _Site(NamedTuple):
    start: int
    end: int
    replacement: str


_SIBLINGS = (
    ("arith.addf", "arith.subf", "arith.mulf", "arith.maximumf", "arith.minimumf", "arith.maxnumf"),
    ("arith.addi", "arith.subi", "arith.muli", "arith.andi", "arith.ori", "arith.xori"),
    ("arith.maxsi", "arith.maxui", "arith.minsi", "arith.minui"),
    ("arith.divsi", "arith.divui", "arith.remsi", "arith.remui"),
    ("arith.extsi", "arith.extui"),
    ("arith.sitofp", "arith.uitofp"),
    ("<add>", "<mul>", "<maxsi>", "<minsi>", "<maxui>", "<xor>", "<maximumf>", "<minimumf>"),
    ("_max ", "_min ", "_sum "),
)
_PREDICATES = (("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ugt"), ("oeq", "one", "olt", "ole", "ogt", "oge"))
_LITERAL = r"true|false|(?<![\w.])-?\d+(\.\d+e[-+]\d+)?(?!\w)"
_ENTRY = r"%[\w-]+|(?<![\w.])\d+(?![\w.])"


def _within(text: str, outer: str, inner: str) -> Iterator[re.Match[str]]:
    """The matches of `inner` in the first group of each match of `outer`."""
    for found in re.finditer(outer, text):
        yield from re.compile(inner).finditer(text, *found.span(1))


def _other_entry(text: str, found: re.Match[str], random: Random) -> _Site:
    """A number is off by one, and a value is another index that is defined before it."""
    if found[0].isdigit():
        return _Site(*found.span(), str(int(found[0]) + random.choice([-1, 1])))
    indices = re.findall(r"(%[\w-]+)(?: = .*: index$|: index| = %\S+ to )", text[: found.start()], re.MULTILINE)
    return _Site(*found.span(), random.choice(indices or ["0"]))


def _indices(text: str, random: Random) -> list[_Site]:
    return [_other_entry(text, found, random) for found in _within(text, r"(?:%[\w-]+|offsets = )\[(.*?)\]", _ENTRY)]


def _strides(text: str, random: Random) -> list[_Site]:
    places = r"\] \[[^\]]*\] \[(.*?)\]", r"(?:strides|dilations) = dense<(.*?)>", r" step (\S+)"
    return [_other_entry(text, found, random) for outer in places for found in _within(text, outer, _ENTRY)]


def _maps(text: str, random: Random) -> list[_Site]:
    dims = _within(text, r"affine_map<\(.*?\)\S* -> \((.*?)\)>", r"d\d")
    sites = [_Site(*found.span(), f"d{int(found[0][1]) + random.choice([-1, 1])}") for found in dims]
    lists = r"affine_map<\(.*?\)\S* -> \((.*?)\)>", r"(?:permutation = |vector.transpose \S+ )\[(.*?)\]"
    for found in (found for outer in lists for found in re.finditer(outer, text)):
        entries = found[1].split(", ")
        sites.append(_Site(*found.span(1), ", ".join(random.sample(entries, len(entries)))))
    return sites


def _masks(text: str, random: Random) -> list[_Site]:
    bounds = _within(text, r"vector.(?:create|constant)_mask (.*?) :", _ENTRY)
    lost = re.finditer(r"transfer_(?:read .*?\], %[\w-]+|write .*?\])(, %[\w-]+)", text)
    checks = _within(text, r"in_bounds = \[(.*?)\]", "false")
    return [
        *[_other_entry(text, found, random) for found in bounds],
        *[_Site(*found.span(1), "") for found in lost],
        *[_Site(*found.span(), "true") for found in checks],
    ]


def _constants(text: str, random: Random) -> list[_Site]:
    sites = []
    for found in _within(text, r"(?m)arith.constant (.*?)(?: :|$)", _LITERAL):
        other = {"true": "false", "false": "true"}.get(found[0])
        moved = other or (f"{float(found[0]) + 1:e}" if found[1] else str(int(found[0]) + random.choice([-1, 1])))
        sites.append(_Site(*found.span(), moved))
    return sites


def _predicates(text: str, random: Random) -> list[_Site]:
    found = list(re.finditer(r"arith.cmp([if]) (\w+)", text))
    return [_Site(*each.span(2), random.choice(_PREDICATES[each[1] == "f"])) for each in found]


def _ops(text: str, random: Random) -> list[_Site]:
    names = [(found, family) for family in _SIBLINGS for found in re.finditer("|".join(family), text)]
    return [_Site(*found.span(), random.choice(family)) for found, family in names]


KINDS: dict[str, Callable[[str, Random], list[_Site]]] = {
    "index": _indices,
    "stride": _strides,
    "map": _maps,
    "mask": _masks,
    "constant": _constants,
    "predicate": _predicates,
    "op": _ops,
}


def plant(program: str, random: Random, count: int) -> list[Slip]:
    """Up to `count` valid programs with one slip each, outside `@main`. Maps must be printed where they are used."""
    start, end = program.index("func.func"), program.index("func.func @main")
    text, slips = program[start:end], dict[str, Slip]()
    sites = {kind: random.sample(found, len(found)) for kind in KINDS if (found := KINDS[kind](text, random))}
    for _ in range(8 * count):
        kinds = [kind for kind in sites if sites[kind]]
        if not kinds or len(slips) == count:
            break
        kind = random.choice(kinds)
        site = sites[kind].pop()
        head, tail = text[: site.start] + site.replacement, text[site.end :]
        changed = program[:start] + head + tail + program[end:]
        if changed != program and _is_valid(changed):
            slips[changed] = Slip(kind, (head.rpartition("\n")[2] + tail.partition("\n")[0]).strip(), changed)
    return list(slips.values())


def _is_valid(program: str) -> bool:
    try:
        parse_module(program)
    except ShapedTypesError:
        return False
    return True
