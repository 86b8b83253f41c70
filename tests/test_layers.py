import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "shapedtypes"
LEVELS = {
    "types": 0,
    "ir": 1,
    "syntax": 2,
    "dialects": 3,
    "rewrite": 4,
    "interop": 4,
    "transforms": 5,
    "interpreter": 5,
    "checking": 6,
    "strategies": 7,
    "testing": 7,
    "cli": 7,
}


def imported_layers(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    pending = [ast.parse(path.read_text(encoding="utf-8"))]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}".split(".")[:2] for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ([*alias.name.split("."), ""][:2] for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)


@pytest.mark.parametrize("layer", LEVELS)
def test_a_layer_imports_only_those_above_it(layer):
    paths = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    assert paths
    for path in paths:
        for top, other in imported_layers(path):
            assert top not in ("xdsl", "mlir"), path
            if top == "shapedtypes" and other != layer:
                assert LEVELS.get(other, 0) < LEVELS[layer], f"{path} imports {other}"


def name_tests(path):
    """The lines of the statements that compare some `x.name` with what is spelled like the name of an op."""
    for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if not isinstance(statement, ast.stmt):
            continue
        heads = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
        text = " ".join(map(ast.unparse, heads))
        if re.search(r"\.name( [=!]= | (not )?in |\.(starts|ends)with\()[({\[]?('\w*\.\w*'|_?[A-Z_]+\b)", text):
            yield statement.lineno


def test_passes_and_checks_go_by_the_name_only_of_an_op_that_is_unregistered():
    assert list(name_tests(PACKAGE / "dialects/_mislowered.py"))
    for layer in "rewrite", "transforms", "interpreter", "checking":
        for path in (PACKAGE / layer).rglob("*.py"):
            lines = path.read_text(encoding="utf-8").splitlines()
            assert not [n for n in name_tests(path) if "UnregisteredOp" not in lines[n - 1]], path
