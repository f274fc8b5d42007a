"""An exercise for the editor to insert into a draft."""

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
_FORMAT = re.compile(r"""^([ \t]*format[ \t]*:[ \t"']*)([123])\b""", re.MULTILINE | re.IGNORECASE)


def with_format_for_exercises(words: str) -> str:
    """Format 4 only adds exercises to format 3. In earlier ones, goals count other changes."""
    found = _FORMAT.search(words.partition("\n##")[0])
    if found and found[2] != "3":
        raise Refusal("Exercises need “format: 4” in the header. Each step must then name what it allows.")
    return _FORMAT.sub(r"\g<1>4", words, count=1) if found else words


def as_new_step(draft: Draft, step: str) -> tuple[int, str]:
    """The line before which to insert, and the text. It follows the step that the cursor is in."""
    first = draft.step_line
    later = [line for line in (draft.reading.steps if draft.reading else ()) if first and line > first]
    return (min(later), f"{step}\n") if later else (draft.words.count("\n") + 2, f"\n{step}")
