"""What type checkers make of a project that uses us, and the stubs that record the public API."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FILES = "exact.py", "mistakes.py", "foreign.py"
MISTAKES = {
    (file, number)
    for file in FILES
    for number, line in enumerate((ROOT / "tests/downstream" / file).read_text().splitlines(), start=1)
    if line.endswith("# error")
}


def python(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=170,
    )


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(
        ROOT / "tests/downstream", tmp_path / "project", ignore=shutil.ignore_patterns("__pycache__")
    )


@pytest.fixture
def installed(tmp_path):
    """A folder that holds the package as an installation does, so that checkers need its `py.typed`."""
    shutil.copytree(ROOT / "shapedtypes", tmp_path / "site/shapedtypes", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "site"


def assert_mypy_finds_the_mistakes(project, **environment):
    output = python("-m", "mypy", "--strict", *FILES, cwd=project, **environment).stdout
    assert {(file, int(line)) for file, line in re.findall(r"(?m)^(\S+?):(\d+): error", output)} == MISTAKES, output


def test_mypy_follows_the_installed_package(project, installed):
    assert_mypy_finds_the_mistakes(project, PYTHONPATH=str(installed))


@pytest.mark.slow
def test_mypy_follows_the_stubs_and_they_match_the_code(project):
    stubs = str(ROOT / "stubs")
    assert_mypy_finds_the_mistakes(project, MYPYPATH=stubs)
    options = (
        "--ignore-missing-stub",
        "--ignore-disjoint-bases",
        "--allowlist",
        str(ROOT / "tools/stubtest-allowlist.txt"),
    )
    done = python("-m", "mypy.stubtest", "shapedtypes", "--concise", *options, cwd=project, MYPYPATH=stubs)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_pyright_agrees(project, installed):
    (project / "pyrightconfig.json").write_text(json.dumps({"extraPaths": [str(installed)]}))
    done = python(
        "-m", "pyright", "--outputjson", "--pythonpath", sys.executable, cwd=project, PYRIGHT_PYTHON_IGNORE_WARNINGS="1"
    )
    errors = [found for found in json.loads(done.stdout)["generalDiagnostics"] if found["severity"] == "error"]
    assert {(Path(found["file"]).name, found["range"]["start"]["line"] + 1) for found in errors} == MISTAKES, (
        done.stdout
    )


def test_the_stubs_are_up_to_date():
    from tools.write_stubs import stub_files

    stored = {
        path.relative_to(ROOT / "stubs").as_posix(): path.read_text(encoding="utf-8")
        for path in (ROOT / "stubs").rglob("*.pyi")
    }
    assert stored == stub_files(), "the public API has changed: run `python tools/write_stubs.py`, and review the diff"


def test_nothing_that_a_user_is_given_is_typed_as_any():
    """NumPy's element types are left open, and a `_Library` is only ever an argument."""
    leaks = []
    for path in (ROOT / "stubs").rglob("*.pyi"):
        tree = ast.parse(re.sub(r"(NDArray|dtype)\[Any\]", r"\1", path.read_text(encoding="utf-8")))
        definitions = [node for node in tree.body if getattr(node, "name", "") != "_Library"]
        for node in [inner for definition in definitions for inner in ast.walk(definition)]:
            given = getattr(node, "returns", None) or (node.annotation if isinstance(node, ast.AnnAssign) else None)
            if given and re.search(r"\b(Any|_Foreign)\b", ast.unparse(given)):
                leaks.append(ast.unparse(node))
    assert leaks == ["_REQUIRED: Any"]  # the stand-in for a default in the field specifiers
