"""The library leaves its process as it found it, and any thread may be the first to use it."""

import ast
import subprocess
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "shapedtypes").rglob("*.py")
}


def run_fresh(script):
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert run.returncode == 0, run.stderr


WORK = """
OPS = {
    "math": "math.absf %t : tensor<1x4xf32>",
    "arith": "arith.addf %t, %t : tensor<1x4xf32>",
    "linalg": "linalg.abs ins(%t : tensor<1x4xf32>) outs(%t : tensor<1x4xf32>) -> tensor<1x4xf32>",
    "tensor": "tensor.empty() : tensor<1x4xf32>",
    "vector": "vector.constant_mask [1, 2] : vector<1x4xi1>",
    "memref": "memref.alloca() : memref<1x4xf32>",
}

def work(dialect):
    from shapedtypes.syntax import parse_module
    module = parse_module(f"func.func @f(%t: tensor<1x4xf32>) {{\\n%0 = {OPS[dialect]}\\nreturn\\n}}")
    from shapedtypes.interpreter import run
    run(module, [[1, 2, 3, 4]])
    from shapedtypes.transforms import reduce_rank
    reduce_rank(module)
    return str(module)
"""


@pytest.mark.slow
def test_the_library_changes_no_setting_of_its_process():
    run_fresh(f"""{WORK}
import gc, os, signal, sys, warnings
import numpy as np

def settings():
    python = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit()
    lists = [*sys.path], [*sys.meta_path], [*warnings.filters], dict(os.environ)
    return python, lists, sys.get_int_max_str_digits(), signal.getsignal(signal.SIGTERM), np.geterr(), np.get_printoptions()

before = settings()
gc.disable = gc.enable = gc.set_threshold = gc.freeze = sys.setrecursionlimit = None  # not even for a while
for dialect in OPS:
    work(dialect)
assert settings() == before
""")


@pytest.mark.slow
def test_several_threads_may_be_the_first_to_parse_run_and_rewrite():
    run_fresh(f"""{WORK}
import sys
from concurrent.futures import ThreadPoolExecutor

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(len(OPS)) as pool:
    assert list(pool.map(work, OPS)) == list(map(work, OPS))
""")


@cache
def imports_of(module):
    """The modules that it imports as it loads, in their order."""
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    found = []
    for node in ast.parse(FILES[module].read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            found += [source, *[f"{source}.{alias.name}" for alias in node.names]]
    return [name for name in found if name in FILES]


def load(module, loaded, importer=None):
    """Follow the imports, and give each one that asks for a module before the package which loads that."""
    if module not in loaded:
        package = module.rpartition(".")[0]
        if package and package not in loaded:
            if module in loaded_by(package):
                yield f"{importer} must import {package} before {module}"
            yield from load(package, loaded, importer)
        loaded.add(module)
        for name in imports_of(module):
            yield from load(name, loaded, module)


@cache
def loaded_by(package):
    found, pending = set(), [package]
    while pending:
        pending += (new := set(imports_of(pending.pop())) - found)
        found |= new
    return found


def test_a_package_is_imported_before_its_modules():
    """Python locks a module, then its package, while the package locks them the other way round: a deadlock."""
    lazy = ("shapedtypes", *[f"shapedtypes.{name}" for name in ("dialects", "interpreter", "strategies", "transforms")])
    faults = set()
    for entry in FILES:
        if (package := entry.rpartition(".")[0]) in (*lazy, "shapedtypes.transforms.canonical"):
            loaded, parts = set(), package.split(".")
            for name in [*[".".join(parts[: n + 1]) for n in range(len(parts))], entry]:
                faults.update(load(name, loaded))
    assert not faults, "\n".join(sorted(faults))
