"""From a file that someone saved to rows that a network can learn from.

`reader` turns bytes into a `Sheet`; `choices` says what to predict from what, and makes the `Table`.
Nothing is imported here, because only `reader` needs the libraries that read files.
"""
