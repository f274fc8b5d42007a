"""The present set-up as a script. The screen shows its code; a copy or a download has its numbers too."""

import re
from collections.abc import Generator
from functools import partial

from markupsafe import Markup

from ...files.export.code import LIBRARIES, script_for
from ...files.export.script import Long, Script, as_notebook, as_python, outline
from ...refusal import Refusal
from ...settings.describe import file_stem
from ..errand import Errand
from ..frame import Frame
from ..markup import joined, tag
from ..session import Session
from ..view import View
from ..widgets import Select

_WEIGHTS = {"start": "Starting weights", "trained": "Trained weights"}
_TOKENS = re.compile(
    r"""(?P<string>"{3}.*|"[^"]*"|'(?:\\.|[^'\\])*')|(?P<comment>\#.*)"""
    r"|(?P<keyword>\b(?:class|def|for|from|import|in|return|with)\b)"
)


class CodeView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._errand = Errand(lambda reason: session.notices.update(refused=reason))
        self._chosen = {"library": "pytorch", "weights": "start"}
        for name, labels in (("library", LIBRARIES), ("weights", _WEIGHTS)):
            Select(frame, f"code-{name}", labels, partial(self._chosen.__setitem__, name))
        frame.on("code", self._hand_over)

    def work(self) -> bool:
        return self._errand.work()

    def _script(self) -> Script:
        return script_for(
            self.session.reading.run, self._chosen["library"], self._chosen["weights"] == "trained"
        )

    def draw(self) -> None:
        session, run = self.session, self.session.reading.run
        self.frame.attribute("code-text", "aria-busy", str(self._errand.busy).lower())
        # The weights are not on screen, so training changes nothing here.
        if not self.changed(
            "code", session.settings, session.selection.which, run.problem, *self._chosen.values()
        ):
            return
        try:
            lines = [_coloured(line) for line in outline(self._script())]
        except Refusal as reason:
            lines = [tag("span", f"# {reason}", cls="comment")]
        self.frame.html("code-text", Markup("\n").join(lines))
        self.frame.attribute(
            "code-buttons", "disabled", not (session.allows("files") and len(run.problem.train.x))
        )

    def _hand_over(self, form: str) -> None:
        if self.session.allows("files"):
            self._errand.start(self._write(self._script(), form))

    def _write(self, script: Script, form: str) -> Generator[None, None, None]:
        name = f"{file_stem(self.session.settings)}_{self._chosen['library']}".replace("-", "_")
        if form == "notebook":
            self.frame.command(
                "download", f"{name}.ipynb", "application/x-ipynb+json", (yield from as_notebook(script))
            )
        else:
            command = "copy" if form == "copy" else "download"
            self.frame.command(command, f"{name}.py", "text/x-python", (yield from as_python(script)))


def _coloured(line: str | Long) -> Markup:
    if isinstance(line, Long):
        return joined(
            ["    ", tag("span", f"⋯ {line.summary}, written out when you copy or download", cls="folded")]
        )
    parts: list[object] = []
    end = 0
    for token in _TOKENS.finditer(line):
        parts += [line[end : token.start()], tag("span", token[0], cls=token.lastgroup)]
        end = token.end()
    return joined([*parts, line[end:]])
