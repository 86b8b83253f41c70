"""Sphinx's settings. `python -m tools.build_site` builds the site with them."""

from docutils.nodes import Text
from pygments.lexers.special import TextLexer
from sphinx.addnodes import pending_xref

project = html_title = "shapedtypes"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 3
default_role = "code"
add_module_names = False
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"
autodoc_member_order = "bysource"


def _as_rst(app, what, name, found, options, lines):
    """Our docstrings are Markdown: code stands in single backticks, or is indented, or follows a line of its own."""
    converted, was_code = [], False
    for line in lines:
        is_code = line.startswith(("  ", "%", "class ")) or (was_code and bool(line) and line != "becomes")
        if is_code != was_code:
            converted += ["", "::", ""] if is_code else [""]
        converted.append(f"    {line}" if is_code else line)
        was_code = is_code
    lines[:] = converted


def _unlink_builtin_type(app, doctree):
    """In a signature, `type[...]` is Python's own, and none of our fields of that name."""
    for reference in list(doctree.findall(pending_xref)):
        if reference["reftarget"] == "type":
            reference.replace_self(Text("type"))


def setup(app):
    app.connect("doctree-read", _unlink_builtin_type)
    app.add_lexer("console", TextLexer)
    app.add_lexer("mlir", TextLexer)
    app.connect("autodoc-process-docstring", _as_rst)
