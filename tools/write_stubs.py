"""Write stubs/: the signatures of the public API, and of whatever those mention. Run `python tools/write_stubs.py`.

mypy's own stubgen cannot do this job: it would keep every private helper, and drop the field declarations that an
op's constructor is derived from.
"""

from __future__ import annotations

import ast
import shutil
from collections.abc import Iterator
from copy import deepcopy
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = (
    *("", ".ir", ".syntax", ".syntax.codecs", ".rewrite", ".interpreter", ".strategies", ".testing", ".transforms"),
    *(".transforms.linalg", ".transforms.vector"),
    *(f".dialects.{name}" for name in import_module("shapedtypes.ir.registry").DIALECTS),
)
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


class Module:
    def __init__(self, name: str) -> None:
        self.name, self.runtime = name, import_module(name)
        self.path = Path(self.runtime.__file__ or "")
        self.statements = list(checked_statements(ast.parse(self.path.read_text(encoding="utf-8")).body))
        self.stubs: dict[str, list[ast.stmt]] = {}
        self.imports: dict[str, set[str]] = {}

    def want(self, name: str) -> None:
        """Put a name of this module in its stub, with all that its signature mentions."""
        if name in self.stubs:
            return
        self.stubs[name] = []
        for statement in self.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for alias in statement.names:
                    if (alias.asname or alias.name) == name:
                        self.want_import(statement, alias)
            elif defined_name(statement) == name:
                self.stubs[name] += self.stub(deepcopy(statement), self.runtime)
        self.stubs[name] = without_implementation(self.stubs[name])
        for node in [node for stub in self.stubs[name] for node in ast.walk(stub)]:
            if isinstance(node, ast.Name):
                self.want(node.id)
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                self.want_member(node.value.id, node.attr)

    def want_member(self, owner: str, name: str) -> None:
        found = getattr(self.runtime, owner, None)
        if isinstance(found, type(ast)) and found.__name__.startswith("shapedtypes"):
            module(found.__name__).want(name)

    def want_import(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> None:
        source = ""
        if isinstance(statement, ast.ImportFrom):
            source = resolve_name("." * statement.level + (statement.module or ""), self.runtime.__package__)
        self.imports.setdefault(source, set()).add(ast.unparse(alias))
        if source.startswith("shapedtypes"):
            is_module = isinstance(getattr(import_module(source), alias.name, None), type(ast))
            module(f"{source}.{alias.name}") if is_module else module(source).want(alias.name)

    def type_of(self, value: object) -> str:
        """The annotation for a variable that the source leaves to inference."""
        if isinstance(value, tuple | list | frozenset):
            (item,) = {self.type_of(item) for item in value}
            return f"{type(value).__name__}[{item}{', ...' * isinstance(value, tuple)}]"
        cls = type(value)
        if cls.__module__ != "builtins":
            (home,) = [
                name
                for name in ALL_MODULES
                if cls.__name__ in class_names(name) and getattr(import_module(name), cls.__name__) is cls
            ]
            module(home).want(cls.__name__)
            if home != self.name:
                self.imports.setdefault(home, set()).add(cls.__name__)
                self.stubs.setdefault(cls.__name__, [])
        if getattr(cls, "__parameters__", ()):
            self.imports.setdefault("typing", set()).add("Any")
            return f"{cls.__name__}[Any]"
        return cls.__name__

    def stub(self, node: ast.stmt, owner: object) -> list[ast.stmt]:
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
                node.body = attributes + without_implementation(
                    [s for member in members for s in self.stub(member, cls)]
                )
                node.body = node.body or [ast.Expr(ELLIPSIS)]
                node.keywords = [keyword for keyword in node.keywords if keyword.arg != "traits"]
            case ast.AnnAssign(_, ast.Name("TypeAlias"), ast.Constant(str(text))):
                node.value = ast.parse(text, mode="eval").body
            case ast.AnnAssign(_, ast.Name("TypeAlias")) | ast.AnnAssign(_, ast.Name("Final"), ast.Attribute()):
                pass
            case ast.AnnAssign(_, ast.Name("Final")):
                return [declaration(name, f"Final[{self.type_of(getattr(owner, name))}]")]
            case ast.AnnAssign(_, _, ast.Call(function, _, keywords)) if (
                ast.unparse(function).split(".")[-1] in FIELD_SPECIFIERS
            ):
                node.value = shown_field(function, keywords, len(node.value.args))
            case ast.AnnAssign():
                node.value = node.value and ELLIPSIS if isinstance(owner, type) else None
            case ast.Assign(_, value):
                runtime = getattr(owner, name, None)
                is_alias = (
                    "TypeVar(" in ast.unparse(value)
                    or "ParamSpec(" in ast.unparse(value)
                    or hasattr(runtime, "__origin__")
                )
                is_method = isinstance(owner, type) and isinstance(value, ast.Name) and callable(runtime)
                if isinstance(owner, type) and any(hasattr(base, name) for base in owner.__bases__) and not is_method:
                    return [node] if name == "__match_args__" else []
                if hasattr(owner, "__members__"):
                    node.value = ast.Constant(runtime.value)
                elif not (is_alias or is_method or name == "__all__"):
                    return [declaration(name, self.type_of(runtime))]
        return [node]

    def text(self) -> str:
        imports = []
        for source, names in sorted(self.imports.items()):
            # In a stub, only `import x as x` lets another module import x from this one.
            shown = [f"{n} as {n}" if (self.name, n) in PASSED_ON and " " not in n else n for n in sorted(names)]
            imports += [f"from {source} import {name}" if source else f"import {name}" for name in shown]
        order = dict.fromkeys(map(defined_name, self.statements))
        body = [
            ast.unparse(ast.fix_missing_locations(stub)) for name in order for stub in self.stubs.get(name or "", ())
        ]
        return (
            "\n".join([*imports, *body])
            .replace(":\n        ...", ": ...")
            .replace(":\n    ...", ": ...")
            .replace("\n\n", "\n")
            + "\n"
        )


def shown_default(default: ast.expr) -> ast.expr:
    return default if isinstance(default, ast.Constant) or ast.unparse(default) == "()" else ELLIPSIS


def shown_field(function: ast.expr, keywords: list[ast.keyword], count: int) -> ast.expr:
    """A field's declaration, with just what decides the constructor's signature."""
    kept = [ast.keyword(k.arg, shown_default(k.value)) for k in keywords if k.arg in ("default", "kw_only")]
    needs_first = ast.unparse(function).split(".")[-1] in ("attribute", "mixed_indices", "builtin_field")
    return ast.Call(function, [ast.Name("REQUIRED")] * needs_first, kept)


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


def class_names(name: str) -> set[str]:
    return {node.name for node in module(name, listed=False).statements if isinstance(node, ast.ClassDef)}


ALL_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "shapedtypes").rglob("*.py"))
]
MODULES: dict[str, Module] = {}
LISTED: set[str] = set()
PASSED_ON: set[tuple[str, str]] = set()


def module(name: str, listed: bool = True) -> Module:
    if listed:
        LISTED.update(name.rsplit(".", depth)[0] for depth in range(name.count(".") + 1))
    if name not in MODULES:
        MODULES[name] = Module(name)
    return MODULES[name]


def stub_files() -> dict[str, str]:
    """The text of each file, by its path under stubs/."""
    for suffix in PUBLIC:
        public = module(f"shapedtypes{suffix}")
        for name in ("__all__", *public.runtime.__all__):
            public.want(name)
    listed = [module(name) for name in sorted(LISTED)]
    for found in listed:
        if "REQUIRED" in found.stubs and found.name != "shapedtypes.ir.fields":
            found.imports.setdefault("shapedtypes.ir.fields", set()).add("REQUIRED")
    module("shapedtypes.ir.fields").want("REQUIRED")
    PASSED_ON.update((source, name) for found in listed for source, names in found.imports.items() for name in names)
    return {
        found.path.relative_to(found.path.parents[found.name.count(".") + (found.path.stem == "__init__")])
        .with_suffix(".pyi")
        .as_posix(): found.text()
        for found in listed
    }


if __name__ == "__main__":
    files = stub_files()
    shutil.rmtree(ROOT / "stubs", ignore_errors=True)
    for relative, text in files.items():
        (target := ROOT / "stubs" / relative).parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
