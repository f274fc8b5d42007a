"""The program with the student's functions, its data and a training loop, as a file that needs only NumPy."""

import io
import re
from base64 import encodebytes

import numpy as np

from nnlib import Examples

from ..data.mnist import CREDITS, ink_of
from ..data.problem import make_problem
from ..settings.datasets import is_image_set
from ..settings.schema import Settings
from .program import Design, program
from .shapes import SHAPES

_USUAL_STEPS = 1000
_MAIN = """
def main():
    data = np.load(io.BytesIO(base64.b64decode(DATA)))
    x, y, test_x, test_y = (data[name] for name in ("x", "y", "test_x", "test_y"))
{scaling}\
    rng = np.random.default_rng({seed})
    sizes = {sizes}
    layers = [start_weights(inputs, units, rng) for inputs, units in zip(sizes, sizes[1:])]
    memories = [({{}}, {{}}) for _ in layers]
    for step in range(1, {steps} + 1):
        batch = rng.choice({examples}, {batch}, replace=False)
        layers = train_step(layers, memories, x[{batch_of}], y[{batch_of}], {rate!r})
        if step % 100 == 0:
            print(f"Step {{step}}: the loss is {{loss(forward(layers, x)[-1], y):.4f}}")
    logits = forward(layers, test_x)[-1]
    print({score})
"""
_SCORES = {
    "regression": 'f"Test loss: {{loss(logits, test_y):.4f}}"',
    "softmax": 'f"Test accuracy: {{np.mean(logits.argmax({axis}) == test_y.argmax({axis})):.1%}}"',
}
_OF_LABELS = 'f"Test accuracy: {{np.mean(((logits > 0) == (test_y > 0.5)).all({axis})):.1%}}"'


def _compact(examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    ink = ink_of(examples)
    return examples.x if ink is None else ink, examples.y


def script(design: Design, settings: Settings, code: str) -> str:
    problem, shapes = make_problem(settings), SHAPES[design.shapes]
    train, packed = problem.train, io.BytesIO()
    test = problem.test if len(problem.test.x) else train
    x, y, test_x, test_y = map(shapes.examples, (*_compact(train), *_compact(test)))
    credit = CREDITS.get(settings.dataset, "")
    np.savez_compressed(packed, x=x, y=y, test_x=test_x, test_y=test_y)
    examples = len(train.x)
    main = _MAIN.format(
        scaling="    x, test_x = x / 255, test_x / 255\n" if is_image_set(settings) else "",
        seed=settings.seed,
        sizes=list(problem.sizes(settings.hidden)),
        steps=settings.stop or _USUAL_STEPS,
        examples=examples,
        batch=examples if isinstance(settings.batch, str) else min(settings.batch, examples),
        batch_of=":, batch" if shapes.example_axis else "batch",
        rate=settings.lr,
        score=_SCORES.get(design.head, _OF_LABELS).format(axis=1 - shapes.example_axis),
    )
    own = tuple(re.findall(r"^def (\w+)", code, re.MULTILINE))
    data = encodebytes(packed.getvalue()).decode().strip()
    parts = [
        '"""A neural network in NumPy. Run this file with Python to train it."""\n\nimport base64\nimport io',
        program(design, own),
        f"# Your own functions\n\n{code}",
        main,
        f"# The examples, packed as text. {credit}".strip() + f'\nDATA = """\n{data}\n"""',
        'if __name__ == "__main__":\n    main()',
    ]
    return "\n\n\n".join(part.strip("\n") for part in parts) + "\n"
