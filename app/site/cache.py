"""Results that are slow to make, kept between builds and named after everything they depend on."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("NNP_CACHE") or platformdirs.user_cache_dir("nn-playground")).resolve()


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """Return the folder that `make` fills for these inputs, calling it only if no earlier build did.

    An entry appears in one rename and never changes, so builds can share the cache without locks.
    """
    key = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs))
    entry = cache_folder() / f"{name}-{key.hexdigest()[:16]}"
    if entry.exists():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent, prefix="unfinished-") as scratch:
        draft = Path(scratch, name)
        draft.mkdir()
        make(draft)
        try:
            draft.rename(entry)
        except OSError:
            if not entry.exists():  # Otherwise another build finished the same entry first.
                raise
    return entry
