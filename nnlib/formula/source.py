"""A formula as Python source. It is written from the tree, so nothing that was typed reaches it."""

from typing import Literal

from .functions import BINDING, COMPARISONS, EVERYTHING, OPERATORS
from .parser import Node

Library = Literal["numpy", "torch"]

# Their slope can be infinite or NaN where their value goes unused.
_RISKY = {"sqrt", "log", "log1p", "**", "/", "%", "exp", "expm1", "sinh", "cosh"}


def written(tree: Node, variable: str, library: Library) -> str:
    """An expression in `variable`, which is an array or a tensor. It needs only `np` or `torch`."""

    def write(node: Node, z: str) -> str:
        if node.name == "number":
            return repr(node.number).removesuffix(".0")
        if node.name == "variable":
            return z
        if node.name in COMPARISONS:
            as_number = ".astype(float)" if library == "numpy" else f".to({variable}.dtype)"
            return f"({condition(node)}){as_number}"
        if node.name in OPERATORS:
            return operation(node, z)
        if node.name == "where":
            test, yes, no = condition(node.arguments[0]), *node.arguments[1:]
            parts = [test, argument(yes, guarded(yes, test, z)), argument(no, guarded(no, f"~({test})", z))]
        else:
            parts = [argument(each, z) for each in node.arguments]
        return spell(node, parts)

    def operation(node: Node, z: str) -> str:
        parts = []
        for index, each in enumerate(node.arguments):
            # PyTorch has no slope for a plain number % a tensor.
            text = argument(each, z) if (node.name, index) == ("%", 0) else write(each, z)
            binding = 9 if each.name in COMPARISONS else BINDING.get(each.name, 9)
            if each.name == "number" and text.startswith("-"):
                binding = BINDING["negative"]
            # Among equals, a power groups from the right and every other operator from the left.
            groups_first = index == (1 if node.name == "**" else 0)
            parts.append(text if binding + groups_first > BINDING[node.name] else f"({text})")
        return spell(node, parts)

    def condition(node: Node) -> str:
        return operation(node, variable) if node.name in COMPARISONS else f"{argument(node, variable)} != 0"

    def argument(node: Node, z: str) -> str:
        """A function's argument. PyTorch takes no plain numbers, and NumPy would keep whole ones whole."""
        if node.name != "number":
            return write(node, z)
        return f"{variable}.new_tensor({node.number!r})" if library == "torch" else repr(node.number)

    def guarded(branch: Node, test: str, z: str) -> str:
        """PyTorch multiplies the unused branch's slope by 0, which leaves a NaN as it is. So detach it."""
        risky = library == "torch" and _is_risky(branch)
        return f"torch.where({test}, {z}, {variable}.detach())" if risky else z

    def spell(node: Node, parts: list[str]) -> str:
        function = EVERYTHING[node.name]
        return (function.numpy if library == "numpy" else function.torch).format(*parts)

    text = write(tree, variable)
    return text if _has_slope(tree) else f"0 * {variable} + ({text})"


def _is_risky(node: Node) -> bool:
    return node.name in _RISKY or any(_is_risky(each) for each in node.arguments)


def _has_slope(node: Node) -> bool:
    """Whether PyTorch can follow the result back to the variable. If not, it refuses to train."""
    if node.name in COMPARISONS:
        return False
    arguments = node.arguments[1:] if node.name == "where" else node.arguments
    return node.name == "variable" or any(_has_slope(each) for each in arguments)
