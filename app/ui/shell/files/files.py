"""The dialog that saves and opens run files, and hands out the numbers as CSV."""

from dataclasses import dataclass
from typing import Any

from ....files.export.sheets import dataset_csv, history_csv
from ....files.run_file import FORMAT, read_run, write_run
from ....jobs import Job
from ....refusal import Refusal
from ....session.commands.files import open_run
from ....session.downloads import WRITING, CsvState, decimal_sign, download, start_download
from ....session.state import State
from ....session.uploads import Upload
from ....session.view_state import ViewState
from ....settings.describe import file_stem
from ...toolkit.decimals import decimal_choice
from ...toolkit.markup import shortened
from ...toolkit.view import View

_SLOW_TO_OPEN = 2_000_000  # characters
_OPENING = "open run file"


@dataclass(frozen=True)
class FilesState(ViewState):
    error: str = ""


class FilesView(View):
    def on_save_run(self) -> None:
        state = self.session.state
        name = self._name(f"step-{state.experiment.step}.run.json")
        start_download(self.session, name, "application/json", write_run(state.experiment, state.settings))

    def on_save_dataset(self) -> None:
        run = self.session.state.experiment.runs[0]
        start_download(self.session, self._name("data.csv"), "text/csv", dataset_csv(run))

    def on_save_history(self) -> None:
        download(self.session, self._name("loss.csv"), "text/csv", history_csv(self.session.state.experiment))

    def on_decimal(self, sign: str) -> None:
        self.session.show(CsvState, decimal=sign)

    def on_run_file(self, *file: Any) -> None:
        self.on_closed()
        self.session.jobs.start(_OPENING, self._open(Upload(*file)), self._refused)

    def on_closed(self) -> None:
        self.session.show(FilesState, error="")

    def _name(self, what: str) -> str:
        return f"{file_stem(self.session.state.settings)}-{what}"

    def _open(self, upload: Upload) -> Job[None]:
        if len(upload.content or "") > _SLOW_TO_OPEN:
            self.frame.request("open", "files")  # which says what is going on
        try:
            content = yield from upload.decoded(FORMAT.too_large)
            saved = yield from self.session.bundles.job_with_data(lambda: read_run(content))
            self.session.do(open_run, saved, upload.key, upload.name)
        except Refusal as reason:
            raise Refusal(f"{shortened(upload.name, 60)}: {reason}") from None
        self.frame.request("close", "files")

    def _refused(self, reason: str) -> None:
        self.session.show(FilesState, error=reason)
        self.frame.request("open", "files")

    def draw(self, state: State) -> None:
        writing = "Writing the file…" if any(job.startswith(WRITING) for job in state.jobs) else ""
        self.frame.text("files-status", "Opening the run…" if _OPENING in state.jobs else writing)
        self.frame.html("files-decimal", decimal_choice(decimal_sign(state)))
        self.frame.text("files-error", state.view(FilesState).error)
        self.frame.attribute("files-table", "disabled", not state.settings.allows("dataset"))
