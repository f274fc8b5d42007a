"""The choice between decimal points and decimal commas, for every CSV file."""

from markupsafe import Markup

from .markup import action


def decimal_choice(sign: str) -> Markup:
    other, words = (".", "points") if sign == "," else (",", "commas")
    return action(f"Use decimal {words} (0{other}5) instead", "files:decimal", other, cls="quiet")
