"""An exercise or a question for the editor to insert into a draft."""

import re

from ..refusal import Refusal
from .own import Draft

NEW_EXERCISE = """## A new exercise

```scene
settings: activation=tanh&shapes=rows
```

```exercise
write: activation
```

```starter
def activation(z):
    return ...
```

```solution
def activation(z):
    return np.tanh(z)
```

Say what the function gets, and what it must return.

### Try

Finish the function. Press **Check**, and then **Play**.

### Hints

- The first hint.
- The second hint.
"""
_FORMAT = re.compile(r"""^([ \t]*format[ \t]*:[ \t"']*)(\d+)\b""", re.MULTILINE | re.IGNORECASE)
_WHY = re.compile(r"### +why\W*$", re.IGNORECASE)


def with_format(words: str, version: int, what: str) -> str:
    """Formats 4 and 5 only add to format 3. In earlier ones, goals count other changes."""
    found = _FORMAT.search(words.partition("\n##")[0])
    if found and int(found[2]) < 3:
        raise Refusal(f"{what} “format: {version}” in the header. Each step must then name what it allows.")
    return _FORMAT.sub(rf"\g<1>{version}", words, count=1) if found and int(found[2]) < version else words


def as_new_question(draft: Draft, question: str) -> tuple[int, str]:
    """The line before which to insert, and the text. It ends the step that the cursor is in, but for Why."""
    end, text = as_new_step(draft, f"### Question (1 point)\n\n{question}")
    lines = list(enumerate(draft.words.split("\n"), 1))[draft.step_line or 0 : end - 1]
    why = next((line for line, words in lines if _WHY.match(words)), None)
    return (why, f"{text.strip()}\n\n") if why else (end, text)


def as_new_step(draft: Draft, step: str) -> tuple[int, str]:
    """The line before which to insert, and the text. It follows the step that the cursor is in."""
    first = draft.step_line
    later = [line for line in (draft.reading.steps if draft.reading else ()) if first and line > first]
    return (min(later), f"{step}\n") if later else (draft.words.count("\n") + 2, f"\n{step}")
