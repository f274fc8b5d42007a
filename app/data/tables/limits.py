"""How large a table may be. The reasons are in docs/tables.md."""

MEGABYTE = 2**20

MAX_BYTES = 25 * MEGABYTE
FILE_TOO_LARGE = f"This file is larger than {MAX_BYTES // MEGABYTE} MB, the limit. Load a part of it."
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 15_000_000  # more than a full table of MAX_BYTES has; short rows count as padded
MAX_CHARACTERS = 3 * MAX_BYTES  # a workbook can repeat one long text at no cost
MAX_LINES = 1_100_000  # empty ones too: a formatted worksheet can hold 1,048,576
MAX_ROW_LENGTH = 500_000  # characters

MAX_UNPACKED = 150 * MEGABYTE  # a workbook's XML is several times as long as the same table in CSV
MAX_SHARED_TEXT = 30 * MEGABYTE  # the part of a workbook that holds its texts, which is read in one go
MAX_OTHER_PART = 5 * MEGABYTE

MAX_CLASSES = 30  # as many as the plots have marks
FEW_CLASSES = 10  # more different numbers than this are more likely amounts than classes
MAX_CATEGORIES = 200
MAX_WORDS = 200  # for each column of free text
MAX_INPUTS = 1_000
MAX_VALUES = 5_000_000  # rows × inputs: 40 MB, of which a run holds several copies
