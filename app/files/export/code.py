"""The script for a run, in the library and with the weights that the student asks for."""

from ...refusal import Refusal
from ...training.run import Run, start
from .for_nnlib import nnlib_script
from .for_pytorch import pytorch_script
from .script import Script

LIBRARIES = {"pytorch": "PyTorch", "nnlib": "nnlib"}


def script_for(run: Run, library: str, trained: bool) -> Script:
    """The starting weights are those that Reset returns to."""
    if not len(run.problem.train.x):
        raise Refusal("There are no data to write code for yet. Draw some points first.")
    write = pytorch_script if library == "pytorch" else nnlib_script
    return write(run if trained else start(run.settings), trained)
