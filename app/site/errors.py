"""The one error that the builder reports without a traceback."""


class BuildError(Exception):
    """The site cannot be built, for a reason that the message gives in plain words."""
