"""The whole program, with the student's functions in place of their namesakes."""

from markupsafe import Markup

from ...code.program import FUNCTIONS, Design, program
from ...settings.code import defined_names
from ..toolkit.markup import action, joined, tag
from ..toolkit.source_code import code_block


def built_in_parts(design: Design, replaced: frozenset[str], can_rewrite: bool) -> Markup:
    """Play does not call `train_step`, so it cannot be rewritten."""
    rows = []
    for part in program(design, tuple(sorted(replaced))).strip().split("\n\n\n"):
        buttons = [
            action("Rewrite", "your-code:rewrite", name, aria_label=f"Rewrite {name}")
            for name in defined_names(part)
            if can_rewrite and name in FUNCTIONS
        ]
        rows.append(tag("div", code_block(part), *buttons))
    return joined(rows)


def own_part(source: str, label: str) -> Markup:
    if not source.strip():
        return Markup()
    return tag("div", code_block(source), tag("span", label, cls="hint"), data_yours=True)
