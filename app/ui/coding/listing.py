"""The whole program, with the student's functions in place of their namesakes."""

from markupsafe import Markup

from ...code.program import FUNCTIONS, Design, program
from ...settings.code import defined_names
from ..toolkit.markup import action, joined, tag
from ..toolkit.source_code import code_block


def built_in_parts(design: Design, replaced: frozenset[str], can_rewrite: bool) -> Markup:
    """The public functions come first. Play does not call `train_step`, so that is not one of them."""
    imports, *parts = program(design, tuple(sorted(replaced))).strip().split("\n\n\n")
    public, helpers = [], []
    for part in parts:
        if name := min(defined_names(part).intersection(FUNCTIONS), default=""):
            button = action("Rewrite", "your-code:rewrite", name, aria_label=f"Rewrite {name}")
            public.append(tag("div", code_block(part), button if can_rewrite else ""))
        else:
            helpers.append(tag("div", code_block(part)))
    return joined([tag("div", code_block(imports)), *public, *helpers])


def own_part(source: str, label: str) -> Markup:
    if not source.strip():
        return Markup()
    return tag("div", code_block(source), tag("span", label, cls="hint"), data_yours=True)
