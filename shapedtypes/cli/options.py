"""A pass's options: from text such as `tiles=4,8 fold=false` to keyword arguments of the annotated types."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

from ..rewrite.annotations import annotation_of
from .common import BOOLEANS, UsageError

_CLOSERS = {"{": "}", "(": ")", "[": "]", '"': '"', "'": "'"}
_CONTAINERS: dict[object, Callable[[list[object]], object]] = {
    **dict.fromkeys((tuple, Sequence, Collection, Iterable), tuple),
    **dict.fromkeys((frozenset, Set), frozenset),
    list: list,
    set: set,
}


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """The pieces of a text. A separator does not count inside brackets or quotes."""
    pieces, start, closers = [], 0, list[str]()
    for position, char in enumerate(text):
        if closers and char == closers[-1]:
            closers.pop()
        elif closers and closers[-1] in "\"'":
            continue
        elif char in _CLOSERS:
            closers.append(_CLOSERS[char])
        elif char in ")]}":
            raise UsageError(f"the {char!r} in {text!r} closes nothing")
        elif char in separators and not closers:
            pieces.append(text[start:position])
            start = position + 1
    if closers:
        raise UsageError(f"a {closers[-1]!r} is missing in {text!r}")
    return [*pieces, text[start:]]


def describe_options(function: Callable[..., object]) -> str:
    """Each option with its default, as it would be typed."""
    defaults = function.__kwdefaults__ or {}
    return ",".join([f"{key.replace('_', '-')}={_spelled(value)}" for key, value in defaults.items()])


def _spelled(value: object) -> str:
    if isinstance(value, tuple | list | set | frozenset):
        return f"{{{','.join(map(_spelled, value))}}}"
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def parse_options(function: Callable[..., object], name: str, text: str) -> dict[str, object]:
    """Spaces stand between options, as in MLIR, or commas. A comma that no option follows goes on with the value."""
    kinds = {key.replace("_", "-"): _kind_of(function, key) for key in function.__kwdefaults__ or {}}
    texts: dict[str, str] = {}
    for word in filter(None, split_outside_brackets(text, " \t\r\n")):
        last = None
        for piece in split_outside_brackets(word.strip(","), ","):
            key, has_value, value = piece.partition("=")
            if key in kinds and (has_value or kinds[key] is bool):
                value = value if has_value else "true"
                is_repeated_list = key in texts and _is_list(kinds[key])
                texts[key], last = f"{texts[key]},{value}" if is_repeated_list else value, key
            elif last is not None and not has_value and (kinds[last] is str or _is_list(kinds[last])):
                texts[last] += f",{piece}"
            elif key in kinds:
                raise UsageError(f"{key} of --{name} needs a value, as in {key}=...")
            elif last is not None and key[:1].isdigit():
                raise UsageError(f"{last} of --{name} takes one value, not a list")
            elif piece:
                raise UsageError(f"--{name} has no option {key!r}; it has {', '.join(kinds) or 'none'}")
    return {key.replace("-", "_"): _value(kinds[key], text, f"{key} of --{name}") for key, text in texts.items()}


def _kind_of(function: Callable[..., object], key: str) -> object:
    """The annotation, or else the type of the default. An option that may be None is of its other type."""
    kind = annotation_of(function, key) or type((function.__kwdefaults__ or {})[key])
    if get_origin(kind) in (Union, UnionType):
        others = [part for part in get_args(kind) if part is not NoneType]
        return next(filter(_is_list, others), others[0])
    return kind


def _is_list(kind: object) -> bool:
    return get_origin(kind) in _CONTAINERS


def _value(kind: object, text: str, what: str) -> object:
    if _is_list(kind):
        return _list(kind, text, what)
    if text[:1] in ('"', "'", "{") and text[-1] == _CLOSERS[text[0]]:
        text = text[1:-1]
    if kind is bool:
        if text not in BOOLEANS:
            raise UsageError(f"{what} must be true or false, not {text!r}")
        return BOOLEANS[text]
    if get_origin(kind) is Literal:
        choices = {str(choice): choice for choice in get_args(kind)}
        if text not in choices:
            raise UsageError(f"{what} must be {' or '.join(choices)}, not {text!r}")
        return choices[text]
    if kind is str:
        return text
    if kind not in (int, float):
        kinds = "bool, int, float, str or a Literal, or as a sequence of one, such as Sequence[int]"
        raise UsageError(f"{what} cannot be set here: annotate it as {kinds}")
    try:
        return int(text, 16 if "x" in text else 10) if kind is int else float(text)
    except ValueError:
        raise UsageError(f"{what} must be {'an integer' if kind is int else 'a number'}, not {text!r}") from None


def _list(kind: object, text: str, what: str) -> object:
    items, kinds = split_outside_brackets(text, ","), get_args(kind)
    if len(items) == 1 and text[:1] == "{" and text[-1] == "}":
        inner = split_outside_brackets(text[1:-1], ",")
        if not _is_list(kinds[0]) or inner[0][:1] in ("{", ""):  # or the braces are those of its one inner list
            items = inner
    items = [] if items == [""] else [item.strip() for item in items]
    if get_origin(kind) is not tuple or kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(items)
    elif len(kinds) != len(items):
        raise UsageError(f"{what} must have {len(kinds)} values, not {text!r}")
    values = [_value(each, item, f"each value of {what}") for each, item in zip(kinds, items, strict=True)]
    return _CONTAINERS[get_origin(kind)](values)
