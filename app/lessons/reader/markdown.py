"""The kind of Markdown that lessons are written in."""

from markdown_it import MarkdownIt
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Without spaces or digits beside them, so that "$5 and $10" stays money.
_DOLLARS = {"allow_labels": False, "allow_space": False, "allow_digits": False, "double_inline": True}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, **_DOLLARS)
MARKDOWN.use(container_plugin, "fold", validate=lambda title, _: bool(title.strip()))
ONLY_FORMULAS = MarkdownIt("zero").use(dollarmath_plugin, **_DOLLARS)
