"""Neural Network Playground: the app that runs in the browser, and the builder of its site."""

from .embedding import embed

__all__ = ["embed"]
