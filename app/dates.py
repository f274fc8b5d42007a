"""Times as a visitor reads them."""

from time import localtime, strftime


def date_and_time(seconds: float) -> str:
    """In the visitor's time zone, such as “2 Jan 2027, 14:05”."""
    return strftime("%d %b %Y, %H:%M", localtime(seconds)).removeprefix("0")
