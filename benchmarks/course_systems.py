"""Made-up downloads and gradebooks, in the shapes that Canvas, Moodle and Blackboard give them."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Enrolled(NamedTuple):
    first: str
    last: str
    number: int  # which the system gives
    id: str  # which the student knows

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"


def zipped(files: Mapping[str, str | bytes], day: int = 1) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2025, 3, day, 12, 0, 0)), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def canvas_name(who: Enrolled, upload: int = 0, is_late: bool = False, file: str = "a.hand-in.json") -> str:
    late = "_LATE" if is_late else ""
    return f"{(who.last + who.first).lower()}{late}_{who.number}_{100 * who.number + upload}_{file}"


def moodle_name(who: Enrolled, file: str = "a.hand-in.json") -> str:
    return f"{who.name}_{who.number}_assignsubmission_file/{file}"


def blackboard_name(who: Enrolled, day: int = 1, ending: str = "_a.hand-in.json") -> str:
    return f"Week_3_{who.id}_attempt_2025-03-{day:02}-10-20-30{ending}"


def canvas_book(people: Sequence[Enrolled], title: str, maximum: float) -> bytes:
    lines = [
        f"Student,ID,SIS User ID,SIS Login ID,Section,Essay (71),{title} (72),Current Score",
        ",,,,,Manual Posting,,",
        f"    Points Possible,,,,,5.00,{maximum:.2f},(read only)",
        *(
            f'"{who.last}, {who.first}",{who.number},{who.id},{who.id}@example.org,A,4.50,,90.00'
            for who in people
        ),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def moodle_book(people: Sequence[Enrolled], maximum: float) -> bytes:
    lines = [
        '\ufeffIdentifier,"Full name","ID number","Email address",Status,Grade,"Maximum Grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"',
        *(
            f'"Participant {who.number}","{who.name}",{who.id},{who.id}@example.org,"Submitted for grading",,'
            f'{maximum:.2f},Yes,"Saturday, 1 March 2025, 10:20 AM",-,'
            for who in people
        ),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def blackboard_book(people: Sequence[Enrolled], title: str, maximum: float) -> bytes:
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    header += ["Total [Total Pts: up to 20 Score] |70", f"{title} [Total Pts: {maximum:g} Score] |72"]
    rows = [
        [who.last, who.first, who.id, f"00{who.number}", "", "Yes", "4.50", "Needs Grading"] for who in people
    ]
    lines = ("\t".join(f'"{cell}"' for cell in row) + "\r\n" for row in [header, *rows])
    return ("\ufeff" + "".join(lines)).encode("utf-16-le")
