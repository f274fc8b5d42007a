"""The students' files, out of folders and zips. Nothing is ever unpacked to a disk."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...data.tables.limits import MEGABYTE
from ...jobs import Job
from ...refusal import Refusal
from ..hand_in import FORMAT
from .senders import Sender, is_receipt, senders_of

MAX_BYTES = 200 * MEGABYTE  # of a zip, and of all that is unpacked at once
TOO_LARGE = "This file is larger than 200 MB. If it is a zip, unpack it and grade its folder."
START = 1000  # bytes
_MOST_ENTRIES = 20_000  # folders, receipts and hidden files included
_DEEPEST = 2  # the system's zip, and in it a student's own
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be unpacked a little at a time
_UTF_8 = 0x800  # the flag of a name in a zip
_CLUTTER = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX)|(^|/)(thumbs\.db|desktop\.ini)$|/$", re.IGNORECASE)


class Submission(NamedTuple):
    file: str
    data: bytes
    problem: str = ""
    sender: Sender | None = None
    downloaded: str = ""  # the latest time in its zip, which tells a newer download from an older one


class _TooMuch(Refusal):
    pass


def is_zip(file: str) -> bool:
    return file.lower().endswith(".zip")


def is_worth_reading(file: str, start: bytes) -> bool:
    """The start of an essay or a video is enough to turn it down."""
    return is_zip(file) or start.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"{")


def is_clutter(file: str) -> bool:
    return bool(_CLUTTER.search(file))


def unpacked(given: Iterable[Submission]) -> Job[list[Submission]]:
    """The files of one drop, or of one folder."""
    given, unpacker, found = list(given), _Unpacker(), []
    senders = senders_of([each.file for each in given], {})
    loose: list[Submission] = []
    for each in given:
        # A zip that no system has named may be a whole download, whose files say who sent them.
        files = []
        for file in unpacker.opened(each, 1 if each.file in senders else 0):
            files.append(file)
            yield
        named = [] if each.file in senders or files == [each] else _with_senders(files, f"{each.file}/")
        if any(file.sender for file in named):
            found += named
        else:
            loose += files
    return found + _with_senders(loose, "")


def _with_senders(files: list[Submission], folder: str) -> list[Submission]:
    """A student's own zip counts as one file, however many it holds."""
    files = [each._replace(file=each.file.removeprefix(folder)) for each in files]
    uploads = {each.file: re.sub(r"(?is)(?<=\.zip)/.*", "", each.file) for each in files}
    receipts = {
        each.file: each.data[:500].decode(errors="replace").partition("\n")[0]
        for each in files
        if is_receipt(each.file)
    }
    senders = senders_of(list(dict.fromkeys(uploads.values())), receipts)
    return [
        each._replace(sender=senders.get(uploads[each.file])) for each in files if each.file not in receipts
    ]


class _Unpacker:
    """One allowance of bytes and of files serves all the zips."""

    def __init__(self) -> None:
        self._bytes, self._entries = MAX_BYTES, _MOST_ENTRIES

    def opened(self, given: Submission, depth: int) -> Iterator[Submission]:
        if given.problem or not is_zip(given.file):
            yield given
            return
        try:
            archive = self._archive(given.data, depth)
        except Refusal as reason:
            yield given._replace(data=b"", problem=str(reason))
            return
        self._entries -= len(archive.infolist())
        entries = [(name, each) for each in archive.infolist() if not is_clutter(name := _name_of(each))]
        if not entries:
            yield given._replace(data=b"", problem="This zip holds no files.")
            return
        time = given.downloaded or "".join(
            f"{part:02}" for part in max(each.date_time for _, each in entries)
        )
        for name, entry in entries:
            file = Submission(f"{given.file}/{name}", b"", downloaded=time)
            try:
                file = file._replace(data=self._read(archive, entry, name))
            except _TooMuch:
                raise
            except Refusal as reason:
                file = file._replace(problem=str(reason))
            yield from self.opened(file, depth + 1)

    def _archive(self, data: bytes, depth: int) -> zipfile.ZipFile:
        if depth >= _DEEPEST:
            raise Refusal("This is a zip inside a student’s zip. Unpack it, and grade its files.")
        if len(data) > MAX_BYTES:
            raise Refusal(TOO_LARGE)
        if data.count(b"PK\x01\x02") > self._entries:  # before the list of them fills the memory
            raise Refusal("This zip holds too many files. Grade fewer at once.")
        try:
            return zipfile.ZipFile(io.BytesIO(data))
        except Exception as error:  # damage surfaces as nearly anything
            raise Refusal("This zip is damaged or cut short. Download it again.") from error

    def _read(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
        if entry.file_size > FORMAT.max_bytes:
            raise Refusal(FORMAT.too_large)
        if entry.compress_type not in _METHODS:
            raise Refusal(
                "It is packed in a way that cannot be read here. Unpack the zip, and grade its folder."
            )
        try:
            with archive.open(entry) as file:
                data = file.read(START)
                if is_worth_reading(name, data):
                    self._bytes -= entry.file_size  # at which reading stops, even if it fails there
                    data += file.read(entry.file_size) if self._bytes >= 0 else b""
        except Exception as error:
            raise Refusal("It is damaged in the zip, or has a password.") from error
        if self._bytes < 0:
            raise _TooMuch("Unpacked, these files are larger than 200 MB. Grade fewer at once.")
        return data


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Canvas and macOS write UTF-8 without saying so, and some Windows programs write backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF_8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
