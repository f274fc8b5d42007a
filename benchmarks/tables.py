"""Time and memory to load a table of 5,000 rows and one of 50,000: `python -m benchmarks.tables`.

Linear growth shows as ratios of about 10, or less where fixed costs count.
The peak is that of Python and NumPy. It leaves out what calamine holds while it reads a workbook.
"""

import argparse
import io
import random
import tracemalloc
from collections.abc import Callable, Generator
from time import process_time

import openpyxl  # type: ignore[import-untyped]

from nn_playground.data.tables.choices import default_choices, make_table
from nn_playground.data.tables.reader import read_sheet
from nn_playground.data.tables.table import Table

Rows = list[list[object]]


def measurements(count: int) -> Rows:
    rng = random.Random(1)
    header: list[object] = [*(f"x{index}" for index in range(10)), "colour", "class"]
    rows: Rows = [
        [*(round(rng.gauss(0, 3000), 2) for _ in range(10)), rng.choice(["red", "blue"]), rng.choice("abc")]
        for _ in range(count)
    ]
    return [header, *rows]


def as_text(rows: Rows, separator: str = ",", write: Callable[[object], str] = str) -> bytes:
    return "".join(separator.join(map(write, row)) + "\n" for row in rows).encode()


def plain(count: int) -> bytes:
    return as_text(measurements(count))


def german(count: int) -> bytes:
    swap = str.maketrans(",.", ".,")
    return as_text(
        measurements(count),
        ";",
        lambda cell: f"{cell:,}".translate(swap) if isinstance(cell, float) else str(cell),
    )


def messages(count: int) -> bytes:
    rng = random.Random(1)
    texts = (" ".join(f"w{int(rng.paretovariate(0.3))}" for _ in range(15)) for _ in range(count))
    rows: Rows = [[rng.choice(["ham", "spam"]), text] for text in texts]
    return as_text([["label", "text"], *rows])


def workbook(count: int) -> bytes:
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in measurements(count):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def gaps(count: int) -> bytes:
    """A missing value in every row, and a target that is the sum of two inputs."""
    rng = random.Random(1)
    header, *rows = measurements(count)
    for row in rows:
        row[-1] = round(float(str(row[0])) + float(str(row[1])), 2)
        row[rng.randrange(2, 11)] = "NA"
    return as_text([header, *rows])


FILES = {"plain": plain, "gaps": gaps, "german": german, "messages": messages, "workbook": workbook}


def load(data: bytes) -> Generator[float, None, Table]:
    sheet = yield from read_sheet("benchmark", data)
    return (yield from make_table(sheet, default_choices(sheet)))


def seconds(data: bytes) -> tuple[float, float]:
    """Processor time in all, and for the longest stretch in which a page could not respond."""
    start = last = process_time()
    longest = 0.0
    for _ in load(data):
        now = process_time()
        longest, last = max(longest, now - last), now
    return process_time() - start, longest


def peak_megabytes(data: bytes) -> float:
    tracemalloc.start()
    for _ in load(data):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000, help="in the smaller table")
    parser.add_argument("--only", choices=FILES, nargs="+", default=list(FILES))
    options = parser.parse_args()
    print("| File | Seconds | Ratio | Peak MB | Ratio | Longest step |")
    print("|---|---|---|---|---|---|")
    for name in options.only:
        small, large = FILES[name](options.rows), FILES[name](10 * options.rows)
        seconds(FILES[name](50))  # imports and the detector's tables are paid for once
        (quick, _), (slow, longest) = seconds(small), seconds(large)
        light, heavy = peak_megabytes(small), peak_megabytes(large)
        print(
            f"| {name} | {quick:.2f} → {slow:.2f} | {slow / quick:.1f} "
            f"| {light:.1f} → {heavy:.1f} | {heavy / light:.1f} | {1000 * longest:.0f} ms |",
            flush=True,
        )


if __name__ == "__main__":
    main()
