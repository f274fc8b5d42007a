"""What the text of a single cell can mean, other than a number."""

import re
import unicodedata

from ...grammar import isolated

_ERRORS = ("#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n", *_ERRORS})
# Among words these can be categories: a garage of “none”, or the classes + and -.
_MISSING_NUMBER = _MISSING | {"-", "--", "---", "–", "—", ".", "..", "none", "nil", "missing", "unknown"}

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d|\d{4})",
        r"\d{4}-[01]\d",
        rf"(?:\d\d?\.?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}",
    ]
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(rf"(?:[a-z]+day,? )?(?:{_DAY})(?:[ t,]+{_TIME})?|{_TIME}", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_missing_number(cell: str) -> bool:
    return cell.lower() in _MISSING_NUMBER


def is_date(cell: str) -> bool:
    """A date or a time. They are never inputs, so the order of day and month does not matter."""
    return _DATE.fullmatch(cell) is not None


def folded(text: str, keep_case: bool = False) -> str:
    """The same for spellings that differ only in case, spaces, a final full stop or Unicode form."""
    text = unicodedata.normalize("NFKC", text)
    return "".join((text if keep_case else text.casefold()).split()).removesuffix(".")


def words_of(name: str) -> str:
    """`SalePrice ($)` and `sale_price` both give `sale price`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[(\[].*", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def without_controls(text: str) -> str:
    """Direction controls reverse the text after them. Arabic and Hebrew run leftwards without them."""
    return isolated(text).strip("\u2068\u2069")


def with_unit(name: str, unit: str) -> str:
    already_there = not unit or f" {unit} " in re.sub(r"[_()\[\]]", " ", f" {name} ")
    return name if already_there else f"{name} ({unit})"


def tidied(text: str, limit: int = 300) -> str:
    """On one line, and short enough to be a name."""
    line = " ".join(unicodedata.normalize("NFC", without_controls(text)).split())
    return line if len(line) <= limit else line[:limit] + "…"
