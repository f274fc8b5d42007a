"""The errors that the command line reports without a traceback."""

import errno

_REASONS = {
    errno.ENOENT: "There is no such file or folder.",
    errno.EACCES: "You may not use it, or another program has it open.",
    errno.EISDIR: "It is a folder, and a file is needed.",
    errno.ENOTDIR: "A part of this path is a file, and not a folder.",
    errno.EEXIST: "A file of this name is in the way.",
    errno.ENOSPC: "The disk is full.",
    errno.EROFS: "This disk cannot be written to.",
}


class BuildError(Exception):
    """The site cannot be built, for a reason that the message gives in plain words."""


def in_words(error: Exception) -> str:
    """A sentence for the user. The text of an OSError itself begins with a number that tells them nothing."""
    if not isinstance(error, OSError):
        return str(error)
    reason = _REASONS.get(error.errno or 0) or f"{(error.strerror or str(error)).rstrip('.')}."
    path = error.filename2 or error.filename
    return f"{path}: {reason}" if path else reason
