"""Many rows as pieces that each take a few milliseconds, and little memory, to pass through a network."""

from collections.abc import Iterator

from nnlib import Examples, Network

# Work is counted in multiplications. A unit's sum and activation take as long as about 40 of them.
_PER_UNIT = 40
_PER_CHUNK = 8_000_000
_AT_ONCE = 110_000_000  # a little more than eight layers of 64 take for 2,000 points
_FEWEST_ROWS = 32  # With fewer, going through a large network's parameters would be most of the work.
_LARGE = 100_000  # parameters


def is_large(network: Network) -> bool:
    """Such as MNIST's. It gets longer frames, more memory for its history, and packed numbers in files."""
    return len(network.parameters) > _LARGE


def _work_per_row(network: Network) -> int:
    return len(network.parameters) + _PER_UNIT * sum(network.sizes[1:])


def is_too_much_at_once(network: Network, rows: int) -> bool:
    return rows * _work_per_row(network) > _AT_ONCE


def chunk_size(network: Network) -> int:
    return max(_FEWEST_ROWS, _PER_CHUNK // _work_per_row(network))


def chunks(network: Network, examples: Examples, is_remote: bool = False) -> Iterator[Examples]:
    """A chunk for the sandbox holds up no frame, and has to take the parameters along, so it is larger."""
    size = chunk_size(network) * (8 if is_remote and is_large(network) else 1)
    for first in range(0, len(examples.x), size):
        yield Examples(examples.x[first : first + size], examples.y[first : first + size])
