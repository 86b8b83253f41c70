"""The `distinct` ids and resource names in the text of a foreign type or attribute, which belong to a whole file."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from ..ir.locations import Source
from ..types.attributes import spell_name
from .scanner import SPACE, STRING, Scanner

# Each also matches what it must not look into: a string, and a longer name.
_SKIPPED = rf"{STRING}|[#!@%^]?[\w$.]++"
_DISTINCT = rf"(?a)(distinct{SPACE}\[{SPACE})(0x[0-9a-fA-F]{{1,16}}+|\d{{1,20}}+)(?={SPACE}\]{SPACE}<)|{_SKIPPED}"
_RESOURCE_NAME = r'[a-zA-Z_][\w$.]*+|"(?:[^"\\\n]|\\["\\nt]|\\[0-9a-fA-F]{2})*+"'
_RESOURCE = rf"(?a)(dense_resource{SPACE}<{SPACE})({_RESOURCE_NAME})(?={SPACE}>)|{_SKIPPED}"


def renumbered(text: str, number_for: Callable[[int], int]) -> str:
    """The text with another number in each `distinct[number]<...>`."""

    def renumber(found: re.Match[str]) -> str:
        return f"{found[1]}{number_for(int(found[2], 16 if 'x' in found[2] else 10))}" if found[1] else found[0]

    return re.sub(_DISTINCT, renumber, text) if "distinct" in text else text


def _name(spelled: str) -> str:
    return Scanner(Source("<resource>", spelled)).name()


def resource_names(text: str) -> list[str]:
    """The name in each `dense_resource<name>`."""
    matches = re.finditer(_RESOURCE, text) if "dense_resource" in text else ()
    return [_name(found[2]) for found in matches if found[1]]


def renamed(text: str, names: Mapping[str, str]) -> str:
    """The text with each `dense_resource<name>` under its new name, if it has one."""

    def rename(found: re.Match[str]) -> str:
        new = names.get(_name(found[2])) if found[1] else None
        return found[0] if new is None else found[1] + spell_name(new)

    return re.sub(_RESOURCE, rename, text) if names else text
