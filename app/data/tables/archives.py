"""The one table in a zip or gzip file."""

import gzip
import io
import re
import zipfile

from ...refusal import Refusal
from .limits import MAX_BYTES

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be unpacked a little at a time
_NO_TABLE = re.compile(
    r"(^|/)(\.|__MACOSX|readme|licen[cs]e|index$)|(/|\.(names|md|pdf|html))$", re.IGNORECASE
)


def unpacked(data: bytes) -> bytes:
    """It stops just beyond the limit of a file's size. Other files, and workbooks, stay as they are."""
    try:
        if data.startswith(GZIP):
            return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP) else None
        if not archive or {"[Content_Types].xml", "content.xml", "xl/workbook.xml"} & {*archive.namelist()}:
            return data
        parts = [part for part in archive.infolist() if not _NO_TABLE.search(part.filename)]
        if len(parts) == 1 and parts[0].compress_type in METHODS:
            return archive.open(parts[0]).read(MAX_BYTES + 1)
    except Exception as error:  # damage surfaces as nearly anything
        raise Refusal("This file is damaged, or has a password. Unpack it, or save it again.") from error
    raise Refusal("This zip file does not hold just one table. Unpack it, and load the file that you want.")
