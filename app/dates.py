"""The clock, and times as a visitor reads them."""

import time

LATEST = 10**10  # in seconds since 1970, as all times are
_EARLIEST = 10**9


def now() -> float:
    return time.time()


def date_and_time(seconds: float) -> str:
    """In the visitor's time zone, such as “2 Jan 2027, 14:05”. Release 0.2.0 kept no times of progress."""
    if seconds < _EARLIEST:
        return "date unknown"
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds)).removeprefix("0")
