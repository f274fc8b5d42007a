"""Names for what is stored, which no other tab or visit will choose too."""

from secrets import token_hex


def new_key() -> str:
    return token_hex(8)
