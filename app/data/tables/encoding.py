"""Which encoding a text file has. The detector takes longer to start than most files take to read."""

import chardet

from .reading import Found, Unreadable

# A table has too few letters to tell one-byte encodings apart: offered any other besides
# Windows-1252, the detector turns “m²” into “m˛” or “café” into “cafй”. The preview offers them.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY = ("cp1252", "cp932", "gb18030", "cp949")


def detect(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data), include_encodings=UNICODE + LEGACY, compat_names=False)
    if found["encoding"] is None:
        reason = "This file is neither text nor a workbook. Load a CSV or .xlsx file, or choose its encoding."
        raise Unreadable(reason, Found())
    return found["encoding"]
