"""Where the sources are, in a checkout and once installed."""

from pathlib import Path

import nnlib

BUILDER = Path(__file__).resolve().parent
APP = BUILDER.parent
ENGINE = Path(nnlib.__file__).resolve().parent
# A wheel carries static/ inside the package; a checkout keeps it alongside.
STATIC = APP / "static" if (APP / "static").is_dir() else APP.parent / "static"
# A view's template and style sheet lie beside its Python, and are found by their names alone.
VIEW_FOLDERS = sorted({template.parent for template in (APP / "ui").rglob("*.html")})
