"""Write stubs/: the signatures of the public API, one file for each public module. Run `python tools/write_stubs.py`.

What a signature mentions but no module exports stands in the nearest public module, with an underscore in front.

mypy's own stubgen cannot do this job: it would keep every private helper, and drop the field declarations that an
op's constructor is derived from.
"""

from __future__ import annotations

import ast
import shutil
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from inspect import get_annotations
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
_SUFFIXES = (
    *("", ".ir", ".syntax", ".syntax.codecs", ".rewrite", ".interpreter", ".strategies", ".testing", ".transforms"),
    *(
        ".transforms.linalg",
        ".transforms.vector",
        ".interop",
        ".transforms.vectorize",
        ".dialects",
        ".dialects.interfaces",
    ),
    *(f".dialects.{name}" for name in import_module("shapedtypes.ir.registry").DIALECTS),
)
PUBLIC = [f"shapedtypes{suffix}" for suffix in _SUFFIXES]
FIELD_SPECIFIERS = {name for name in vars(import_module("shapedtypes.ir.fields")) if name.islower()}
ELLIPSIS = ast.Constant(...)


def checked_statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that a type checker sees."""
    for statement in body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            yield from statement.body
        elif not isinstance(statement, ast.If):
            yield statement


def defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
            return name
    return None


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def declaration(name: str, annotation: str) -> ast.stmt:
    return ast.parse(f"{name}: {annotation}").body[0]


class Definition(NamedTuple):
    """A name, and the module that defines it. The name is empty for the module itself."""

    module: str
    name: str

    @property
    def is_ours(self) -> bool:
        return bool(self.name) and self.module.partition(".")[0] == "shapedtypes"


@cache
def statements_of(module: str) -> list[ast.stmt]:
    source = Path(import_module(module).__file__ or "").read_text(encoding="utf-8")
    return list(checked_statements(ast.parse(source).body))


@cache
def resolve(module: str, name: str) -> Definition | None:
    """Where a name that one of our modules uses comes from. None for a builtin, or a member of a class."""
    for statement in statements_of(module):
        if defined_name(statement) == name:
            return Definition(module, name)
        for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
            if (alias.asname or alias.name) != name:
                continue
            if isinstance(statement, ast.Import):
                return Definition(alias.name, "")
            source = resolve_name("." * statement.level + (statement.module or ""), import_module(module).__package__)
            found = Definition(source, alias.name)
            if not found.is_ours:
                return found
            if isinstance(getattr(import_module(source), alias.name, None), ModuleType):
                return Definition(f"{source}.{alias.name}", "")
            return resolve(*found)
    return None


def absolute(module: str, name: str) -> ast.expr:
    """A mention of a name that the source at hand need not import."""
    return ast.parse(f"__import__({module!r}).{name}", mode="eval").body


def type_of(value: object) -> str:
    """The annotation for a variable that the source leaves to inference."""
    if isinstance(value, tuple | list | frozenset):
        (item,) = {type_of(item) for item in value}
        return f"tuple[{item}, ...]" if isinstance(value, tuple) else f"{type(value).__name__}[{item}]"
    cls = type(value)
    if cls.__module__ == "builtins":
        return cls.__name__
    return ast.unparse(absolute(cls.__module__, cls.__name__))


def is_inherited(cls: type, name: str) -> bool:
    """Whether a base gives the member a value or just a type, as a `ClassVar` that each subclass fills in has."""
    return any(name in vars(base) or name in get_annotations(base) for base in cls.__mro__[1:])


def stub(node: ast.stmt, owner: object) -> list[ast.stmt]:
    name = defined_name(node) or ""
    match node:
        case ast.FunctionDef():
            node.body = [ast.Expr(ELLIPSIS)]
            node.decorator_list = [d for d in node.decorator_list if not is_private(ast.unparse(d))]
            arguments = node.args
            arguments.defaults = [shown_default(default) for default in arguments.defaults]
            arguments.kw_defaults = [default and shown_default(default) for default in arguments.kw_defaults]
        case ast.ClassDef():
            cls = getattr(owner, name)
            members = [m for m in checked_statements(node.body) if not is_private(defined_name(m) or "_")]
            members = [
                m
                for m in members
                if defined_name(m) not in ("__slots__", "__hash__", "syntax") or isinstance(m, ast.AnnAssign)
            ]
            attributes = instance_attributes(members, name)
            node.body = attributes + without_implementation([s for member in members for s in stub(member, cls)])
            node.body = node.body or [ast.Expr(ELLIPSIS)]
            node.keywords = [keyword for keyword in node.keywords if keyword.arg != "traits"]
        case ast.AnnAssign(_, ast.Name("TypeAlias"), ast.Constant(str(text))):
            node.value = ast.parse(text, mode="eval").body
        case ast.AnnAssign(_, ast.Name("TypeAlias")) | ast.AnnAssign(_, ast.Name("Final"), ast.Attribute()):
            pass
        case ast.AnnAssign(_, ast.Name("Final")):
            return [declaration(name, f"Final[{type_of(getattr(owner, name))}]")]
        case ast.AnnAssign(_, _, ast.Call(function, _, keywords)) if (
            ast.unparse(function).split(".")[-1] in FIELD_SPECIFIERS
        ):
            node.value = shown_field(function, keywords)
        case ast.AnnAssign():
            node.value = node.value and ELLIPSIS if isinstance(owner, type) else None
        case ast.Assign(_, value):
            runtime = getattr(owner, name, None)
            is_alias = (
                "TypeVar(" in ast.unparse(value) or "ParamSpec(" in ast.unparse(value) or hasattr(runtime, "__origin__")
            )
            is_method = isinstance(owner, type) and isinstance(value, ast.Name) and callable(runtime)
            if isinstance(owner, type) and is_inherited(owner, name) and not is_method:
                return [node] if name == "__match_args__" else []
            if hasattr(owner, "__members__"):
                node.value = ast.Constant(runtime.value)
            elif not (is_alias or is_method):
                return [declaration(name, type_of(runtime))]
    return [node]


def shown_default(default: ast.expr) -> ast.expr:
    return default if isinstance(default, ast.Constant) or ast.unparse(default) == "()" else ELLIPSIS


def shown_argument(argument: ast.expr) -> ast.expr:
    """A literal as it is. What is computed is left out, but a checker would refuse a bare `...` in a call."""
    if not any(isinstance(node, ast.Name) for node in ast.walk(argument)):
        return argument
    return ast.Call(absolute("typing", "cast"), [absolute("typing", "Any"), ELLIPSIS], [])


def shown_field(function: ast.expr, keywords: list[ast.keyword]) -> ast.expr:
    """A field's declaration, with just what decides the constructor's signature."""
    kept = [ast.keyword(k.arg, shown_argument(k.value)) for k in keywords if k.arg in ("default", "kw_only")]
    needs_first = ast.unparse(function).split(".")[-1] in ("attribute", "mixed_indices", "builtin_field")
    return ast.Call(function, [absolute("shapedtypes.ir.fields", "REQUIRED")] if needs_first else [], kept)


def without_implementation(stubs: list[ast.stmt]) -> list[ast.stmt]:
    def is_overload(stub: ast.stmt) -> bool:
        return isinstance(stub, ast.FunctionDef) and "overload" in map(ast.unparse, stub.decorator_list)

    overloaded = {defined_name(stub) for stub in stubs if is_overload(stub)}
    return [stub for stub in stubs if is_overload(stub) or defined_name(stub) not in overloaded]


def instance_attributes(members: list[ast.stmt], class_name: str) -> list[ast.stmt]:
    """The public attributes that `__init__` annotates, or sets from a parameter."""
    found: dict[str, str] = {}
    for init in [m for m in members if isinstance(m, ast.FunctionDef) and m.name == "__init__"][-1:]:
        parameters = {a.arg: a.annotation for a in (*init.args.args, *init.args.kwonlyargs) if a.annotation}
        for node in ast.walk(init):
            if isinstance(node, ast.AnnAssign):
                found[ast.unparse(node.target)] = ast.unparse(node.annotation)
            elif isinstance(node, ast.Assign):
                targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
                for target, value in zip(targets, values, strict=False):
                    if annotation := parameters.get(ast.unparse(value)):
                        found[ast.unparse(target)] = ast.unparse(annotation)
    declared = set(map(defined_name, members))
    names = {key.removeprefix("self."): annotation for key, annotation in found.items() if key.startswith("self.")}
    return [declaration(name, kind) for name, kind in names.items() if not is_private(name) and name not in declared]


class StubFile:
    """The stub of a public module."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.exports: list[str] = getattr(import_module(module), "__all__", [])
        self.names = {found: name for name in self.exports if (found := resolve(module, name))}
        self.imports: set[tuple[str, str]] = set()
        self.stubs: dict[str, list[ast.stmt]] = {}

    def name_for(self, found: Definition, wanted: str) -> str:
        if found not in self.names:
            taken = set(self.names.values())
            candidates = [wanted, *[f"{wanted}{number}" for number in range(2, len(taken) + 2)]]
            self.names[found] = next(name for name in candidates if name not in taken)
        return self.names[found]

    def add_import(self, found: Definition, wanted: str, source: Definition) -> str:
        name = self.name_for(found, wanted)
        original = source.name or source.module
        self.imports.add(
            (source.module if source.name else "", original if original == name else f"{original} as {name}")
        )
        return name

    def text(self) -> str:
        lines = [
            f"from {source} import {name}" if source else f"import {name}" for source, name in sorted(self.imports)
        ]
        if self.exports:
            lines += "__all__ = [", *[f"    {name!r}," for name in self.exports], "]"
        lines += [ast.unparse(ast.fix_missing_locations(stub)) for stubs in self.stubs.values() for stub in stubs]
        text = "\n".join(lines).replace(":\n        ...", ": ...").replace(":\n    ...", ": ...")
        return text.replace("\n\n", "\n") + "\n"


class Stubs:
    """All the files, and which of them holds each definition."""

    def __init__(self) -> None:
        self.files = {module: StubFile(module) for module in PUBLIC}
        self.exporters: dict[Definition, list[str]] = {}
        for file in self.files.values():
            for found in file.names:
                self.exporters.setdefault(found, []).append(file.module)
        self.written: set[Definition] = set()
        for file in self.files.values():
            for name in file.exports:
                found = resolve(file.module, name)
                if found and found.name:
                    self.mention(file, found, name)
                else:
                    file.imports.add((file.module, name))

    def home(self, found: Definition) -> StubFile:
        """The innermost public module around a definition, of those that export it if any does."""
        candidates = self.exporters.get(found, PUBLIC)
        around = [module for module in candidates if f"{found.module}.".startswith(f"{module}.")]
        return self.files[max(around, key=len, default=candidates[0])]

    def mention(self, file: StubFile, found: Definition, spelled: str) -> str:
        """The name under which a file knows a definition, which is written out with all that it mentions."""
        if not found.is_ours:
            return file.add_import(found, spelled, found)
        home = self.home(found)
        name = home.name_for(found, "_" + found.name.lstrip("_"))
        if found not in self.written:
            self.written.add(found)
            source = [deepcopy(node) for node in statements_of(found.module) if defined_name(node) == found.name]
            stubs = without_implementation([s for node in source for s in stub(node, import_module(found.module))])
            home.stubs[name] = [_Renamer(self, home, found.module).definition(node, name) for node in stubs]
        return name if file is home else file.add_import(found, name, Definition(home.module, name))


class _Renamer(ast.NodeTransformer):
    """Gives the names in a stub, which are those of its source module, the spelling that they have in its file."""

    def __init__(self, stubs: Stubs, file: StubFile, module: str) -> None:
        self.stubs, self.file, self.module = stubs, file, module

    def definition(self, node: ast.stmt, name: str) -> ast.stmt:
        match self.visit(node):
            case ast.FunctionDef() | ast.ClassDef() as named:
                named.name = name
            case ast.Assign([ast.Name(old) as target], ast.Call(_, [ast.Constant(given) as own, *_])) if given == old:
                target.id = own.value = name  # a type variable
            case ast.AnnAssign(ast.Name() as target) | ast.Assign([ast.Name() as target]):
                target.id = name
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        found = resolve(self.module, node.id) if isinstance(node.ctx, ast.Load) else None
        return ast.Name(self.stubs.mention(self.file, found, node.id)) if found else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("__import__"), [ast.Constant(str(module))]):
                member = Definition(module, node.attr)
            case ast.Name(owner) if (found := resolve(self.module, owner)) and not found.name:
                member = Definition(found.module, node.attr)
                if not member.is_ours:
                    return self.generic_visit(node)
            case _:
                return self.generic_visit(node)
        defined = resolve(*member) if member.is_ours else member
        return ast.Name(self.stubs.mention(self.file, defined or member, node.attr))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        for keyword in node.keywords:
            if keyword.arg == "bound" and isinstance(keyword.value, ast.Constant):
                keyword.value = ast.parse(str(keyword.value.value), mode="eval").body
        return self.generic_visit(node)


def stub_files() -> dict[str, str]:
    """The text of each file, by its path under stubs/."""
    texts = {}
    for module, file in Stubs().files.items():
        is_package = any(other.startswith(f"{module}.") for other in PUBLIC)
        texts[module.replace(".", "/") + ("/__init__.pyi" if is_package else ".pyi")] = file.text()
    return texts


if __name__ == "__main__":
    files = stub_files()
    shutil.rmtree(ROOT / "stubs", ignore_errors=True)
    for relative, text in files.items():
        (target := ROOT / "stubs" / relative).parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
