"""One code editor. static/js/code/boxes.js is the other end."""

from ...session.session import Session


class CodeBox:
    """A `place` names the text that is being edited, such as a step of a lesson."""

    def __init__(self, session: Session, name: str) -> None:
        self._session, self._name = session, name
        self._shown: tuple[str, str] | None = None  # the place and the text that the editor has
        self._marked: object = None

    def show(self, place: str, text: str) -> None:
        """The editor is never sent its own text, which would undo the keys that were pressed since."""
        if (place, text) != self._shown:
            self._shown, self._marked = (place, text), None
            self._ask("show", place, text)

    def typed(self, place: str, text: str) -> None:
        """The page keeps the text through a reload until it hears this. So save it in this frame."""
        if self._shown:  # After a reload the text comes before there is an editor.
            self._shown = (place, text)
        self._ask("saved", place, text)

    def mark(self, text: str, shapes: tuple[tuple[int, str], ...], wrong_line: int | None) -> None:
        if (text, shapes, wrong_line) != self._marked:
            self._marked = (text, shapes, wrong_line)
            wrong = [(wrong_line, {"data-wrong": ""})] if wrong_line else []
            self._ask("mark", text, [*((line, {"data-shapes": words}) for line, words in shapes), *wrong])

    def reveal_feedback(self) -> None:
        self._ask("reveal")

    def focus(self, line: int | None = None) -> None:
        self._ask("focus", line)

    def _ask(self, request: str, *arguments: object) -> None:
        self._session.ask_page("codeBox", self._name, request, *arguments)
