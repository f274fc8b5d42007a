"""Where a new paragraph can stand in a lesson's text, and be shown."""

import re

from .markdown import MARKDOWN

_ANSWER = re.compile(r"\s*[-*+]\s+\[[ xX]?\]")


def place_paragraph(words: str, cursor: int, paragraph: str) -> tuple[int, str]:
    """The line before which to insert, and the text. It follows the block that the cursor's line is in."""
    lines = words.split("\n")
    first = next((at for at, line in enumerate(lines) if re.match(r"##\s", line)), None)
    if first is None:  # Notes need no headings.
        first = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    tokens = MARKDOWN.parse("\n" * first + "\n".join([*lines[first:], ""]))
    blocks = [token.map for token in tokens if token.map and token.level == 0]
    start, end = max((block for block in blocks if block[0] < max(cursor, first + 1)), default=(-1, first))
    at = min(start if _ANSWER.match(lines[start]) else end, len(lines))  # nothing may follow the answers
    if at == len(lines):
        return at + 1, f"\n\n{paragraph}\n"
    above, below = ("\n" if line.strip() else "" for line in lines[at - 1 : at + 1])
    return at + 1, f"{above}{paragraph}\n{below}"
