"""What the sandbox needs besides the page's own Pyodide and NumPy."""

from pathlib import Path

from .archives import Files, tar
from .libraries import PACKAGES
from .paths import APP, STATIC
from .scripts import bundle

# Nothing else of ours is in the sandbox, and so no solution is.
_GUEST = ("guest.py", "trainer.py", "wire.py")


def guest_archive() -> bytes:
    return tar(
        {f"{PACKAGES}nn_playground/sandbox/{name}": (APP / "sandbox" / name).read_bytes() for name in _GUEST}
    )


def sandbox_script(name: str, npm: Path) -> bytes:
    return bundle(STATIC / f"js/sandbox/{name}.js", npm)


def sandbox_files(npm: Path) -> Files:
    """For the page. js/sandbox/host.js asks for them by these names."""
    scripts = {f"sandbox-{name}.js": sandbox_script(name, npm) for name in ("host", "frame", "worker")}
    return scripts | {"sandbox-guest.bin": guest_archive()}
