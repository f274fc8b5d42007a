"""What an exception usually means in a beginner's NumPy."""

import re

from ..sandbox.interpreter import Failure
from .slips import Diagnosis

_MATRIX = r"\b(weights|[wWx]|inputs)\b"
# The first that fits is taken. Each has patterns for Python's message and for the student's line.
# fmt: off
_MEANINGS = [
    ("truth value of an array", "", "if on array", "An array is used where Python needs one yes or no.",
     "`if`, `and`, `max` and `min` take single numbers. `np.maximum` and `np.where` work on each number."),
    ("bitwise_xor|for \\^", "", "caret", "`^` is not a power in Python.", "Write a power as `**`."),
    ("AxisError|as an integer|integer scalar arrays|to a scalar index", r"np\.a?(max|min)\(",
     "max", "`np.max` searches one array, and takes its second argument for an axis.",
     "`np.maximum(a, b)` compares a and b number by number."),
    ("AxisError", "", "axis", "The array has no such axis.", "Axes are counted from 0."),
    ("arrays can be converted to Python scalars", "", "single number",
     "A whole array is given to a function for single numbers.", "Use `np.exp` for `math.exp`, and so on."),
    ("array element with a sequence|inhomogeneous", "", "single number",
     "Several numbers are put where only one fits.",
     "Is a sum missing? Arrays of different shapes belong in a list, not in one array."),
    ("not have enough dimensions", "", "single number", "A single number is used in a matrix product.",
     "Check that you pass on a gradient or an array, and not a loss or a total."),
    ("matmul", r"= linear\(|\(linear\(", "wrong inputs", "A layer’s inputs do not fit its weights.",
     "The first layer reads `x`. Each later one reads the activation of the sums just before it."),
    ("matmul|not aligned", "", "product", "The shapes do not fit in a matrix product.",
     "In `a @ b`, a needs as many columns as b has rows. Check the arrays, their order and each `.T`."),
    (r"broadcast.*\(\d+, ?\d+\) \(\d+,\)", r"/|- .*max|- .*log", "keepdims",
     "An array of shape (n,) meets one with n rows.",
     "NumPy lines up the last axes. With `keepdims=True`, a sum or a maximum stays a column, (n, 1)."),
    ("broadcast", rf"^(?!.*@|.*dot).*({_MATRIX}(\.T)? ?\*[^*]|[^*]\* ?{_MATRIX})", "star",
     "`*` is used where a matrix product is needed.",
     "`*` multiplies number by number. `@` multiplies rows by columns, and adds up."),
    ("broadcast", r"update\(", "memory", "`update` is given things that belong to different arrays.",
     "The weights and the biases each have a gradient of their own, and a memory of their own."),
    ("broadcast", r"loss_gradient\(", "wrong layer", "`loss_gradient` is given the wrong array.",
     "It needs the logits, which are the last layer’s sums."),
    ("broadcast", r"@.*\+ ?b", "transposed", "The product does not fit the biases.",
     "It may be transposed. Check the order of its two factors, and each `.T`."),
    ("broadcast", "slope", "wrong layer", "The slope and the gradient belong to different layers.",
     "Carry the gradient back through the weights first. It then fits the sums of the layer before."),
    ("broadcast", "", "broadcast", "Two arrays are combined whose shapes do not fit.",
     "NumPy lines up their last axes, which must be equal or 1. Compare the shapes beside your lines."),
    ("KeyError", "", "memory", "A key is read before anything is stored under it.",
     "`memory` is empty at the first step. `memory.get(\"m\", 0)` gives 0 then."),
    ("NameError|UnboundLocalError", "", "name", "A name is used that has no value yet.",
     "Check its spelling, and that an earlier line sets it. NumPy’s functions begin with `np.`."),
    ("no len|to scalar variable|not subscriptable|too many indices", r"\[", "axes",
     "More indices are used than the array has axes.",
     "Some arrays, such as the biases, have only one. Arithmetic on whole arrays works for any shape."),
    ("IndexError", "", "index", "An index does not fit its array or list.",
     "Check which index goes with which axis, and where each loop ends."),
    ("to unpack|cannot unpack", "", "unpack", "There are more or fewer values than names for them.",
     "A layer is a pair, and `linear_backward` gives three arrays."),
    (r"as a data type|(normal|uniform|random)\(\) takes at most", "", "shape argument",
     "A shape needs brackets of its own.", "It is one argument, as in `np.zeros((2, 3))`."),
    ("positional argument|keyword argument", "", "arguments", "A function gets the wrong arguments.",
     "Compare the call with that function’s `def` line, and keep the `def` line that you were given."),
    ("not callable", "", "call", "Round brackets follow something that is not a function.",
     "`.shape`, `.size` and `.T` take none, a product needs `*`, and a variable may hide a function’s name."),
    ("NoneType|ellipsis", "", "nothing", "A value is missing.",
     "Replace each `...`, and check that each function returns its result. `append` returns nothing."),
    ("'(list|tuple)'|indices must be|multiply sequence|concatenate (list|tuple)", "", "list",
     "A list or a pair is used as if it were an array.", "Take the array that you need out of it first."),
    ("AttributeError", "", "attribute", "That value has nothing of this name.", "Check the spelling."),
    ("ZeroDivisionError", "", "nan", "Something is divided by 0.", ""),
]
# fmt: on


def explained(failure: Failure) -> Diagnosis:
    if failure.kind != "exception":
        return Diagnosis(failure.kind, failure.message)
    line = failure.lines[-1].text[:300] if failure.lines else ""
    for in_message, in_line, mistake, message, advice in _MEANINGS:
        if re.search(in_message, failure.message) and re.search(in_line, line):
            return Diagnosis(mistake, message, advice)
    return Diagnosis("", failure.text)


def traceback_of(failure: Failure) -> str:
    places = [f"Line {each.number} of {each.source}: {each.text}" for each in failure.lines]
    return "\n".join([*dict.fromkeys(places), failure.message])
