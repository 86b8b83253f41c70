"""Build the manual as a site with a reference and a search: `python -m tools.build_site`, into build/site.

The pages are the plain files of the repository. They are copied beside a reference that Sphinx makes from the code, and
the README becomes the front page. Any warning is an error. It needs the `docs` extra.
"""

from __future__ import annotations

import inspect
import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

from sphinx.cmd.build import build_main

from shapedtypes.ir import Operation

from .write_stubs import PUBLIC, ROOT

PAGES, SITE = ROOT / "build/pages", ROOT / "build/site"
_LINK = re.compile(r"\[([^\[\]]*)\]\((?!https:)([^)#]+)(#[^)]*)?\)")


def _copy_page(page: Path, target: Path) -> None:
    """Files that it links to come along. A site has no folders to show, so a link to one becomes its name."""

    def relink(link: re.Match[str]) -> str:
        linked = (page.parent / link[2]).resolve()
        if linked.is_dir():
            return f"`{link[1]}`"
        if linked.is_file() and linked.suffix != ".md":
            (copy := PAGES / linked.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(linked, copy)
        return link[0].replace("README.md", "index.md")

    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(_LINK.sub(relink, page.read_text(encoding="utf-8")), encoding="utf-8")


def _contents(readme: str) -> str:
    """The side bar, which has the pages that the README's table of the manual lists, under its headings."""
    sections = re.findall(r"(?m)^\| \*\*(.+?)\*\* \|(.*)", readme)
    trees = {caption: re.findall(r"\]\(([^)#]+\.md)\)", row) for caption, row in sections}
    trees["Modules"] = [f"reference/{module}.rst" for module in PUBLIC if _exports(module)]
    return "".join(
        f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
        for caption, pages in trees.items()
    )


def _exports(module: str) -> list[str]:
    found = import_module(module)
    return [name for name in getattr(found, "__all__", ()) if not inspect.ismodule(getattr(found, name))]


def _entry(module: str, name: str) -> str:
    found = getattr(import_module(module), name)
    if inspect.isfunction(found):
        return f".. autofunction:: {name}\n"
    if not inspect.isclass(found):
        return f".. py:data:: {name}\n"
    if issubclass(found, Operation) and "name" in vars(found):  # whose signature lists its fields
        return f".. autoclass:: {name}\n\n   MLIR's ``{found.name}``.\n"
    inherited = name in ("ShapedType", "Encoding", "DialectType", "Parser")  # from bases that are not public
    return f".. autoclass:: {name}\n   :members:\n   :undoc-members:\n" + "   :inherited-members:\n" * inherited


def _reference(module: str) -> str:
    entries = "\n".join(_entry(module, name) for name in _exports(module))
    return f"{module}\n{'=' * len(module)}\n\n.. automodule:: {module}\n\n{entries}"


def main() -> int:
    shutil.rmtree(PAGES, ignore_errors=True)
    for page in ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"):
        _copy_page(page, PAGES / page.relative_to(ROOT))
    _copy_page(ROOT / "README.md", index := PAGES / "index.md")
    readme = index.read_text(encoding="utf-8")
    index.write_text(readme + _contents(readme), encoding="utf-8")
    (PAGES / "reference").mkdir()
    for module in filter(_exports, PUBLIC):
        (PAGES / f"reference/{module}.rst").write_text(_reference(module), encoding="utf-8")
    return build_main(["--fail-on-warning", "--fresh-env", "--quiet", "-c", str(ROOT / "docs"), str(PAGES), str(SITE)])


if __name__ == "__main__":
    sys.exit(main())
