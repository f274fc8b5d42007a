"""Files that the page hands over."""

from base64 import b64decode
from typing import NamedTuple

from ..jobs import Job
from ..refusal import Refusal

_PIECE = 4 * 2**20  # of base 64, so a multiple of 4


class Upload(NamedTuple):
    key: str  # under which the page holds the bytes, in case it is asked to keep them
    name: str
    content: str | None  # in base 64; None if the file was too large to be read at all

    def decoded(self, too_large: str) -> Job[bytes]:
        if self.content is None:
            raise Refusal(too_large)
        pieces = []
        for first in range(0, len(self.content), _PIECE):
            pieces.append(b64decode(self.content[first : first + _PIECE]))
            yield 0.0
        return b"".join(pieces)
