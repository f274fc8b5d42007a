"""The present set-up as a script. The screen shows its code; a copy or a download has its numbers too."""

from dataclasses import dataclass

from markupsafe import Markup

from ....files.export.code import LIBRARIES, script_for
from ....files.export.script import Long, as_notebook, as_python, outline
from ....refusal import Refusal
from ....session.commands.exercises import exercise_of
from ....session.commands.writing import shows_your_code
from ....session.downloads import WRITING, start_download
from ....session.session import Request
from ....session.state import State
from ....session.view_state import ViewState, WritingState
from ....settings.describe import file_stem
from ....settings.schema import Settings
from ....training.run import start
from ...toolkit.markup import joined, tag
from ...toolkit.source_code import coloured
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Select

_WEIGHTS = {"start": "Starting weights", "trained": "Trained weights"}


@dataclass(frozen=True)
class CodeState(ViewState):
    library: str = "pytorch"
    weights: str = "start"


class CodeView(View):
    def make(self) -> None:
        session, frame = self.session, self.frame
        self._library = Select(
            frame, "code-library", LIBRARIES, lambda name: session.show(CodeState, library=name)
        )
        self._weights = Select(
            frame, "code-weights", _WEIGHTS, lambda which: session.show(CodeState, weights=which)
        )

    def on_take(self, form: str) -> None:
        state = self.session.state
        choices = state.view(CodeState)
        script = script_for(state.run, choices.library, choices.weights == "trained")
        name = f"{file_stem(state.settings)}_{choices.library}".replace("-", "_")
        if form == "notebook":
            start_download(self.session, f"{name}.ipynb", "application/x-ipynb+json", as_notebook(script))
        else:
            how: Request = "copy" if form == "copy" else "download"
            start_download(self.session, f"{name}.py", "text/x-python", as_python(script), how)

    def on_side(self, side: str) -> None:
        self.session.show(WritingState, in_code_tab=side == "yours")

    def draw(self, state: State) -> None:
        frame, is_yours = self.frame, shows_your_code(state)
        frame.show("code-switch", exercise_of(state) is None and state.settings.offers("code"))
        frame.aria("code-side-yours", "pressed", is_yours)
        frame.aria("code-side-script", "pressed", not is_yours)
        frame.show("your-code", is_yours)
        for slot in ("code-library", "code-weights", "code-buttons", "code-script"):
            frame.show(slot, not is_yours)
        frame.show("code-built-in", bool(state.settings.code) and not is_yours)
        if is_yours:
            return
        self.frame.aria("code-text", "busy", any(job.startswith(WRITING) for job in state.jobs))
        can_take = state.settings.allows("files") and len(state.run.problem.train.x)
        self.frame.attribute("code-buttons", "disabled", not can_take)
        self.frame.show("code-nnlib", state.view(CodeState).library == "nnlib")
        self._draw_script(state.run.settings, state.view(CodeState).library, state.view(CodeState).weights)

    @memoised
    def _draw_script(self, settings: Settings, library: str, weights: str) -> None:
        """The weights are not on screen, so any run with these settings looks the same."""
        self._library.show(library)
        self._weights.show(weights)
        try:
            lines = [
                _coloured(line)
                for line in outline(script_for(start(settings), library, weights == "trained"))
            ]
        except Refusal as reason:
            lines = [tag("span", f"# {reason}", cls="comment")]
        self.frame.html("code-text", Markup("\n").join(lines))


def _coloured(line: str | Long) -> Markup:
    if isinstance(line, Long):
        return joined(
            ["    ", tag("span", f"⋯ {line.summary}, written out when you copy or download", cls="folded")]
        )
    return coloured(line)
