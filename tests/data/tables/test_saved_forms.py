"""Files as people save them give the same numbers as a clean one."""

import datetime
import io
import re
import zipfile
from pathlib import Path

import pytest

from nn_playground.data.tables.reader import read_sheet
from nn_playground.jobs import finish
from tests.data.tables.files import (
    labelled,
    noted,
    refusal_of,
    repacked,
    sheet_of,
    table_of,
    text_of,
    workbook_of,
)

HEADER = ["size (m²)", "price", "kind"]
X = [[41.5, 1200], [80.25, 35000], [7.0, -950], [1234.5, 1500000], [0.125, 12], [66.0, 7100]]
KINDS = ["café", "big shop", "café", "big shop", "big shop", "café"]
ROWS = [[*x, kind] for x, kind in zip(X, KINDS, strict=True)]
YEARS = ["1990", "1995", "2000", "2005", "2010", "2020"]
HEAD, BODY = text_of([HEADER]), text_of(ROWS)
CLEAN = HEAD + BODY
SEMICOLONS = text_of([HEADER, *ROWS], ";")


def grouped(thousands, decimal):
    marks = str.maketrans({",": thousands, ".": decimal})
    return [HEADER, *([f"{a:,}".translate(marks), f"{b:,}".translate(marks), kind] for a, b, kind in ROWS)]


def in_quotes(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def as_strict(xml):
    old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    for name in (b"spreadsheetml/%smain", b"officeDocument/%srelationships"):
        xml = xml.replace(old + name % b"2006/", new + name % b"")
    return xml


def open_document_of(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="data">{body}</table:table>')
    return saved.getvalue()


WORKBOOK = workbook_of(data=[HEADER, *ROWS])
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
FORMS = {
    **{encoding: CLEAN.encode(encoding) for encoding in ENCODINGS},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": text_of(in_quotes(grouped("", ","))),
    "thousands commas": text_of(in_quotes(grouped(",", "."))),
    "thousands points": text_of(grouped(".", ","), ";"),
    "thousands spaces": text_of(grouped("\u202f", ","), "\t"),
    "thousands apostrophes": text_of(grouped("'", "."), ";"),
    "padding": text_of([HEADER, *ROWS], "  ,  "),
    "padded quotes": text_of(in_quotes([HEADER, *ROWS]), " , "),
    "aligned with spaces": text_of(in_quotes([HEADER, *ROWS]), "   "),
    "title": "Shops of the town\n\n" + CLEAN,
    "title with separators": "Shops, spring 2024\nSource:,survey,\n,,\n" + CLEAN,
    "comments": "# made by a script, version 2, today\n# " + CLEAN + "# the end, at last\n",
    "sep line": "sep=;\n" + SEMICOLONS,
    "group header": "Measured,,Answer\n" + CLEAN,
    "units row": "size,price,kind\nm²,,\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": HEAD + BODY.replace("\n", ",\n"),
    "margin": text_of([["", *row] for row in [HEADER, *ROWS]]),
    "repeated header": HEAD + text_of(ROWS[:3]) + "\ufeff" + HEAD + text_of(ROWS[3:]),
    "footer": CLEAN + "\nSource: the town hall\n",
    "totals": CLEAN + "Total,1542362,\n",
    "case and spaces": CLEAN.replace("0,big shop", "0, Big  SHOP.", 1).replace("0,café", "0,CAFE\u0301 ", 1),
    "pandas index": text_of([["", *HEADER], *([index, *row] for index, row in enumerate(ROWS))]),
    "R row names": text_of([HEADER, *([index + 1, *row] for index, row in enumerate(ROWS))]),
    "workbook": WORKBOOK,
    "OpenDocument": open_document_of([HEADER, *ROWS]),
    "xls": Path(__file__).with_name("shops.xls").read_bytes(),  # HEADER and ROWS, written with xlwt
    "workbook with margins": workbook_of(data=[["Shops"], [], *([None, *row] for row in [HEADER, *ROWS])]),
    "workbook with a cover": workbook_of(about=[["Made by", "us"]], data=[HEADER, *ROWS]),
    "workbook with a side note": workbook_of(data=[HEADER, [*ROWS[0], None, "check"], *ROWS[1:]]),
    "strict workbook": repacked(WORKBOOK, as_strict, ""),
    "workbook with an empty fill": repacked(
        WORKBOOK, lambda xml: xml.replace(b"</fills>", b"<fill/></fills>"), "xl/styles"
    ),
    "workbook with a web colour": repacked(
        WORKBOOK, lambda xml: xml.replace(b"</font>", b'<color rgb="#000000"/></font>'), "xl/styles"
    ),
    "direction controls": CLEAN.replace("kind", "\u202ekind").replace(",café", ",\u2067café\u2069", 1),
    "workbook with direction controls": workbook_of(data=[[f"\u202e{name}" for name in HEADER], *ROWS]),
    "spaces, then a tab": text_of(in_quotes([HEADER]), " ")
    + "".join(f'{a}  {b}\t"{c}"\n' for a, b, c in ROWS),
    "thousands spaces and a point": text_of(grouped(" ", "."), "\t"),
    "ARFF": "% Shops\n@RELATION shops\n@attribute 'size (m²)' real\n@attribute price real\n"
    + "@attribute kind {café,'big shop'}\n\n@data\n% first\n"
    + BODY.replace("big shop", "'big shop'"),
    "workbook of text": workbook_of(data=grouped(".", ",")),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_table(form):
    table = table_of(FORMS[form], "kind")
    assert table.x.tolist() == X
    assert table.y[:, 0].tolist() == [kind == "café" for kind in KINDS]
    assert (table.inputs, table.outputs, table.target) == (
        ("size (m²)", "price"),
        ("big shop", "café"),
        "kind",
    )


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title with separators", "Skipped rows 1 and 2, above the table"),
        ("repeated header", "row 5, where the header is repeated"),
        ("footer", "row 9: a remark"),
        ("totals", "row 8: totals"),
        ("cp1252", "Western European"),
        ("workbook with a cover", "the sheet “data”"),
    ],
)
def test_what_was_skipped_or_assumed_is_said(form, note):
    assert noted(table_of(FORMS[form], "kind"), note)


def test_a_clean_file_needs_no_notes():
    assert table_of(CLEAN, "kind").notes == table_of(labelled([1.234, 2.345])).notes == ()


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ["m²", "año", "°C", "£", "€", "µm", "naïve", "größe", "Århus", "sì"]),
        ("cp932", "身長と体重の表"),
        ("gbk", "身高和体重的数据"),
        ("cp949", "키와 몸무게"),
    ],
)
def test_a_few_letters_are_enough_to_decode(encoding, name):
    assert table_of(labelled([3, 1, 4], name=name).encode(encoding)).inputs == (name,)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    content = labelled(["1.000000000000000000000000000000000000000000000005"] * 5000) + "2,café\n"
    assert table_of(content.encode(encoding)).outputs == ("a", "b", "café")


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        (BODY, ["column 1", "column 2", "column 3"], 6),
        ("Shops\n" + BODY, ["column 1", "column 2", "column 3"], 6),
        ("1,5;2,5\n3,5;4,5\n2,5;1,5\n", ["column 1", "column 2"], 3),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", ["column 1", "column 2", "column 3"], 4),
        ("5.1,,rare\n4.9,3,a\n4.7,2,a\n4.6,1,b\n", ["column 1", "column 2", "column 3"], 4),
        ("?,a\n4.9,a\n4.7,b\n4.6,b\n", ["column 1", "column 2"], 4),
        ("red,yes\nblue,no\nred,no\nblue,yes\n", ["column 1", "column 2"], 4),
        ("colour,eat\nred,yes\nblue,no\nred,no\n", ["colour", "eat"], 3),
        ("text,spam\nwin a prize,spam\nsee you soon,ham\nfree cash now,spam\n", ["text", "spam"], 3),
        ("town,2019,2020\nA,5,6\nB,7,3\nC,1,9\n", ["town", "2019", "2020"], 3),
        ("0,1,2\n.5,.25,1\n.75,.5,0\n.1,.2,1\n", ["0", "1", "2"], 3),
        ("0,1,label\n.5,.25,a\n.75,.5,b\n.1,.2,a\n", ["0", "1", "label"], 3),
        ("1x1,1x2,2nd\n5,6,1\n7,3,0\n1,9,1\n", ["1x1", "1x2", "2nd"], 3),
        ("1st,2nd,3rd\n5,6,1\n7,3,0\n1,9,1\n", ["1st", "2nd", "3rd"], 3),
        ("Samples:,3\nx,y\n5,6\n7,3\n1,9\n", ["x", "y"], 3),
        ("Samples,3\n\nx,y\n5,6\n7,3\n1,9\n", ["x", "y"], 3),
        ("name,age,city\nAnn,n/a,Oslo\nBo,3,Rome\nCy,5,Rome\nDi,7,Rome\n", ["name", "age", "city"], 4),
        ("n,1990,1995,2000,2005,2010,2020\nA,5,6,1,2,3,4\nB,7,3,9,8,7,6\n", ["n", *YEARS], 2),
        ("x,x,\n5,6,1\n7,3,0\n1,9,1\n", ["x", "x (2)", "column 3"], 3),
        ('tags,n,y\na;b,1,u\nb;c,2,v\n"a;b",5,u\n', ["tags", "n", "y"], 3),
    ],
)
def test_the_header_is_found_or_found_missing(content, names, rows):
    sheet = sheet_of(content)
    assert ([column.name for column in sheet.columns], sheet.row_count) == (names, rows)


def test_a_quoted_cell_may_span_lines():
    sheet = sheet_of('text,y\n"one, two\nand ""three""",a\nfour five six,b\n')
    assert sheet.columns[0].samples == ('one, two and "three"', "four five six")


def test_a_stray_quote_does_not_swallow_rows():
    assert "Row 3 has a quotation mark" in refusal_of('x,y\n1,a\n2,"b\n3,a\n4,b\n')
    assert sheet_of('ham\tsee you\nspam\t"free cash\nham\tat six\nspam\twin" now\n').row_count == 4


@pytest.mark.parametrize("end", ["\n", ",\n"])
def test_a_row_with_too_many_values_is_named(end):
    message = refusal_of("x,z,y\n1,2,a\n3,5,4,b\n5,6,a\n7,8,b\n".replace("\n", end))
    assert "Row 3 has 4 values where 3 were expected" in message


def test_unquoted_decimal_commas_are_not_taken_for_row_names():
    assert "Row 2 has 3 values" in refusal_of("x,y\n4,5,a\n2,25,b\n3,75,a\n")


def test_a_workbooks_stored_values_are_taken_as_they_are():
    day = datetime.date(2024, 2, 1)
    rows = [[day, 1.234, True], [day.replace(day=2), 950, False], [day, "#DIV/0!", True], [day, 2.5e-7, True]]
    table = table_of(workbook_of(data=[["day", "x", "y"], *rows]))
    assert (table.x[[0, 1, 3], 0].tolist(), table.outputs) == ([1.234, 950, 2.5e-7], ("False", "True"))
    assert noted(table, "“day”: dates") and noted(table, "training rows: “x” (1)")


def test_formulas_without_saved_values_are_named_as_such():
    book = workbook_of(
        data=[["x", "twice", "y"], *([row, f"=2*A{row}", "ab"[row % 2]] for row in range(2, 8))]
    )
    assert noted(table_of(book), "Left out “twice”: formulas that were never calculated")
    saved = repacked(book, lambda xml: re.sub(rb"A(\d)</f><v( ?/|></v)>", rb"A\1</f><v>1\1</v>", xml))
    assert table_of(saved).x[:, 1].tolist() == [12, 13, 14, 15, 16, 17]


def test_right_to_left_names_stay_whole():
    names = ["אורך", "نمی\u200cدانم"]
    sheet = finish(read_sheet("a\u202evsc.txt", text_of([names, [1, "כן"], [5, "לא"], [3, "כן"]]).encode()))
    assert (sheet.name, [column.name for column in sheet.columns]) == ("avsc.txt", names)
    assert sheet.columns[1].levels == ("כן", "לא")
