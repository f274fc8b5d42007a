"""The only changes made to third-party code: each keeps start-up from importing something unused."""

from .archives import Files
from .errors import BuildError

# (file, text, replacement)
EDITS = [
    ("panel/io/__init__.py", "from .pyodide import serve", "serve = None"),
    ("bokeh/__init__.py", "import importlib.metadata as importlib_metadata", "importlib_metadata = None"),
    ("bokeh/__init__.py", 'importlib_metadata.version("bokeh")', '"3.9.2"'),
]


def apply(packages: Files) -> Files:
    edited = dict(packages)
    for name, text, replacement in EDITS:
        if edited[name].count(text.encode()) != 1:
            raise BuildError(f"{name} no longer holds {text!r} exactly once: update shortcuts.py.")
        edited[name] = edited[name].replace(text.encode(), replacement.encode())
    return edited
