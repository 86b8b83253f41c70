"""Every example in the manual runs."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, settings

from shapedtypes.cli import compare, opt, run

from .interop.peers import peer
from .mlir import tool

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = {"shapedtypes-opt": opt.main, "shapedtypes-run": run.main, "shapedtypes-check": compare.main}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def no_shrinking():
    """Some pages plant a slip, whose failure takes far longer to shrink than to find."""
    settings.register_profile("unshrunk", settings.get_profile("seeded"), phases=[Phase.generate])
    settings.load_profile("unshrunk")
    yield
    settings.load_profile("seeded")


@pages_with("python")
def test_the_python_examples_run(page, tmp_path, monkeypatch, no_shrinking):
    monkeypatch.chdir(tmp_path)
    for name in re.findall(r"(?m)^from (xdsl|jaxlib)", page.read_text(encoding="utf-8")):
        peer(name)
    (script := tmp_path / "page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    for name, found in runpy.run_path(str(script)).items():
        if name.startswith("test_"):
            found()


@pytest.mark.slow
@pages_with("mlir")
def test_each_before_gives_its_after(page, tmp_path):
    found = blocks(page, "mlir")
    for before, after in zip(found[::2], found[1::2], strict=True):
        (tmp_path / "in.mlir").write_text(before, encoding="utf-8")
        flags = shlex.split(before.partition("\n")[0].removeprefix("// shapedtypes-opt"))
        assert opt.main([str(tmp_path / "in.mlir"), *flags, "--check", "-o", str(tmp_path / "out.mlir")]) == 0
        assert (tmp_path / "out.mlir").read_text(encoding="utf-8").strip() == after.strip()


@pytest.mark.slow
def test_the_commands_run(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    calls = [shlex.split(part.removeprefix(".venv/bin/")) for line in lines for part in line.split(" && ")]
    assert {COMMANDS[name](arguments) for name, *arguments in calls if name in COMMANDS} == {0}


def test_the_vectorized_example_compiles_and_prints_what_the_page_shows(tmp_path):
    tool("mlir-runner")
    page = ROOT / "docs/vectorizing.md"
    (commands,), shown = blocks(page, "bash"), blocks(page, "text")[0]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    ours = f'shapedtypes-opt() {{ {shlex.quote(sys.executable)} -m shapedtypes.cli.opt "$@"; }}'
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output(["bash", "-ec", f"{ours}\n{commands}"], cwd=tmp_path, env=env, text=True)
    assert printed == shown and "vector.fma" in (tmp_path / "vectors.mlir").read_text(encoding="utf-8")


def test_the_example_script_rewrites_the_network(capsys):
    runpy.run_path(str(ROOT / "examples/drop_unit_height.py"), run_name="__main__")
    assert "linalg.conv_1d_ncw_fcw" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor
