"""Names for the files that a visitor saves or adds."""

import unicodedata

_JOINERS = "\u200c\u200d"  # Persian and Sinhala spell with these


def stem_of(text: str, most_bytes: int = 90) -> str:
    """Its words, joined by hyphens. File systems limit a name's bytes, and a letter can take four."""
    # The \w of a regular expression would leave out vowel signs and tone marks.
    letters = (c if unicodedata.category(c)[0] in "LMN" or c in _JOINERS else " " for c in text[:1000])
    whole = unicodedata.normalize("NFC", "-".join("".join(letters).split()))
    end = len(whole.encode()[:most_bytes].decode(errors="ignore"))
    while 0 < end < len(whole) and unicodedata.category(whole[end])[0] == "M":
        end -= 1  # a letter is never parted from its marks
    return whole[:end].rstrip("-")
