"""Add a picture: every picture that is added is shown, and none takes another's place."""

import re
from base64 import b64decode, b64encode

import pytest

from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.pictures import split_pictures
from tests.lessons.own import HOMEWORK, Author, file

BLOCKS = """
| a | b |
|---|---|
| 1 | 2 |

$$
x + 1
$$

```python
a = 1

b = 2
```

::: More
Folded.
:::

- one
- two
"""


def writing(text=HOMEWORK, line=1):
    author = Author()
    author.use("editor:new")
    author.type(text, line)
    return author


def prose_of(text):
    parts = [(step.intro, step.question, *step.options, step.task) for step in read_lesson("", text).steps]
    return "".join(part for step in parts for part in step)


def saved(author):
    author.use("editor:save")
    assert author.box == author.state.draft.words
    return author.last("download")[2]


def shown(author):
    return [b64decode(data).decode() for data in re.findall('base64,([^"]*)"', prose_of(saved(author)))]


def test_wherever_the_cursor_is_the_picture_shows_and_the_rest_is_unchanged():
    text, author = HOMEWORK.replace("format: 2", "format: 3") + BLOCKS.rstrip(), writing()
    for line in range(1, text.count("\n") + 2):
        author.type(text, line)
        author.use("editor:pictures", [file("a.png", "A")])
        rest, count = re.subn("<p><img[^>]*></p>", "", prose_of(saved(author)))
        assert (count, rest.replace("\n", "")) == (1, prose_of(text).replace("\n", "")), line


def test_it_follows_the_paragraph_that_the_cursor_is_in():
    author = writing(line=13)
    author.use("editor:pictures", [file("a.png", "A")])
    assert "moves the line.\n\n![Say what the picture shows](a.png)\n\n### Predict" in author.box


@pytest.mark.parametrize(
    "names",
    [
        ["a.png"] * 3,
        ["a b.png", "a-b.png", "A-B.png"],
        ["(.png", ").png", ".png"],
        ["กิ.png", "กี.png", "กุ.png"],
    ],
)
@pytest.mark.parametrize("is_one_choice", [False, True])
def test_pictures_with_like_names_all_stay(names, is_one_choice):
    author, files = writing(), list(map(file, names, "ABC"))
    for some in [files] if is_one_choice else [[each] for each in files]:
        author.use("editor:pictures", some)
    assert shown(author) == ["A", "B", "C"]


def test_no_picture_is_dropped_for_a_bad_file_or_for_the_next_action():
    author = writing()
    first = ("editor:pictures", [file("notes.txt", "x"), ["", "huge.png", None], file("a.png", "A")])
    author.use_together(first, ("editor:pictures", [file("b.png", "B")]), ("editor:copy",))
    assert sorted(shown(author)) == ["A", "B"]
    assert re.match("“notes.txt” is not a PNG.* “huge.png” is too large", author.text("editor-message"))


def test_a_picture_that_was_deleted_from_the_text_can_be_added_again():
    author = writing()
    for _ in range(2):
        author.type(HOMEWORK)
        author.use("editor:pictures", [file("a.png", "A")])
    assert shown(author) == ["A"]


def test_each_file_fills_one_place_that_waits_for_it():
    author = writing(HOMEWORK + "\n![](a/plot.png) ![](b/plot.png) ![](ชื่อ.png)\n")
    author.use("editor:pictures", [file("b/plot.png", "B"), file("plot.png", "A"), file("ชื่อ.png", "C")])
    assert shown(author) == ["A", "B", "C"]


def test_a_picture_in_place_does_not_take_the_name_of_one_on_a_line():
    first, second = (f"data:image/png;base64,{b64encode(each).decode()}" for each in (b"A", b"B"))
    assert len(split_pictures(f"![](picture-2) ![]({second})\n\n[picture-2]: {first}\n")[1]) == 2


def test_the_saved_lesson_is_named_after_its_title_in_any_script():
    author = writing(HOMEWORK.replace("Homework 1", "गृहकार्य 1"))
    author.use("editor:save")
    assert author.last("download")[0] == "गृहकार्य-1.md"
