"""What the instructor takes away, with an account of what goes into the gradebook."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ....grammar import isolated, plural
from ....lessons.marking.filling import Filling, filling_of
from ....lessons.marking.gradebook import Gradebook
from ....lessons.marking.sheet import Desk, Options, Student, next_to_mark
from ....refusal import Refusal
from ...toolkit.decimals import decimal_choice
from ...toolkit.markup import action, joined, tag
from .fields import field, menu


def pane(students: Sequence[Student], desk: Desk, decimal: str) -> Markup:
    options = desk.options
    key = "They show the right answers." if options.shows_key else "They do not give the right answers away."
    switch = _switch(
        "Leave them out" if options.shows_key else "Show them", "shows_key", not options.shows_key
    )
    parts = [
        _part("Gradebook", _gradebook(students, desk)),
        _part(
            "Feedback",
            [
                tag("p", f"A page for each student, with their points and your comments. {key} ", switch),
                action("Save feedback pages", "marks:save-feedback"),
            ],
        ),
        _part(
            "For your records",
            [
                tag(
                    "p",
                    "The table has every point. The marks file has all that you decided by hand.",
                ),
                tag(
                    "div",
                    action("Save as CSV", "marks:save-table"),
                    action("Save marks file", "marks:save-marks"),
                    decimal_choice(decimal),
                    cls="buttons",
                ),
            ],
        ),
    ]
    if any(each.grade.sender and each.grade.sender.time for each in students):
        due = field("Due", "marks:due", options.due, type="datetime-local")
        late = sum(each.is_late for each in students)
        parts.insert(1, _part("Late uploads", [tag("p", f"{late:,} came after ", due)]))
    return joined(parts)


def _part(title: str, content: Iterable[Markup]) -> Markup:
    return tag("section", tag("h3", title), tag("div", *content), cls="saving")


def _switch(label: str, option: str, value: bool) -> Markup:
    return action(label, "marks:switch", option, value, cls="quiet")


def _gradebook(students: Sequence[Student], desk: Desk) -> list[Markup]:
    if not desk.book:
        words = "Drop your export from Canvas or Blackboard here, or Moodle’s grading worksheet."
        return [tag("p", words)]
    try:
        filling = filling_of(desk.book, students, desk.options)
    except Refusal as reason:
        return [tag("p", str(reason), cls="trouble"), _columns(desk.book, None)]
    save = action("Save gradebook", "marks:save-gradebook", cls="primary")
    columns = _columns(desk.book, "" if filling.is_new else filling.column.heading)
    return [
        tag("p", filling.news),
        tag("div", save, columns, cls="buttons"),
        *_account(filling, desk.options),
    ]


def _columns(book: Gradebook, chosen: str | None) -> Markup:
    if book.new_place is None:
        return Markup()
    choices = {"?": "Choose a column"} if chosen is None else {}
    choices |= {"": "A new column"} | {each.heading: each.heading for each in book.columns}
    return menu("Column", "marks:column", choices, "?" if chosen is None else chosen)


def _account(filling: Filling, options: Options) -> list[Markup]:
    parts = []
    if filling.differs:
        switch = _switch(
            "Do not scale them" if options.scales else "Scale them", "scales", not options.scales
        )
        parts.append(tag("p", f"{filling.scale} ", switch))
    if filling.absent:
        parts.append(tag("p", f"Rows with no file, which stay as they are: {filling.absent:,}."))
    if filling.waiting:
        words = (
            f"There are no points yet for {plural(len(filling.waiting), 'student')} with unmarked answers. "
        )
        parts.append(
            tag(
                "p",
                words,
                action("Mark them", "marks:question", next_to_mark(filling.waiting), cls="quiet"),
                cls="trouble",
            )
        )
    if options.replaces:
        parts.append(
            tag("p", "Marks that the column has are replaced. ", _switch("Keep them", "replaces", False))
        )
    if filling.held:
        switch = Markup() if options.replaces else _switch("Replace them", "replaces", True)
        cells = (
            tag("li", _name(each), f" has {isolated(old)}, and would get {new}.")
            for each, old, new in filling.held
        )
        parts += [tag("p", "These cells hold another mark, which stays. ", switch), tag("ul", *cells)]
    if filling.unmatched:
        words = "These files belong to no row for certain. Press a name to choose its row."
        parts += [tag("p", words, cls="trouble"), tag("ul", *map(_unmatched, filling.unmatched))]
    return parts


def _name(student: Student) -> Markup:
    return action(isolated(student.name), "marks:student", student.key, cls="quiet")


def _unmatched(student: Student) -> Markup:
    return tag("li", _name(student), f", {isolated(student.grade.file[-80:])}: {student.match.problem}")
