"""The dialog that saves and opens run files, and hands out the numbers as CSV."""

from collections.abc import Generator
from typing import Any

from ...files.export.sheets import dataset_csv, history_csv
from ...files.run_file import TOO_LARGE, read_run, write_run
from ...grammar import plural
from ...refusal import Refusal
from ...session.locks import check_locks
from ...settings.describe import file_stem
from ...settings.schema import DEFAULTS, PLACE_KEYS
from ..errand import Errand
from ..frame import Frame
from ..markup import shortened
from ..session import Session
from ..uploads import Loaded, Upload
from ..view import View

_SLOW_TO_OPEN = 2_000_000  # characters
_ALTERED = "The loss is not what this run file recorded, so its weights or settings have been altered."


class FilesView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._errand = Errand(self._refused)
        self._doing = self._error = ""
        frame.on("run-file", lambda *file: self._begin("Opening the run…", self._open(Upload(*file))))
        frame.on("save-run", lambda: self._begin("Writing the run…", self._save()))
        frame.on("save-dataset", lambda: self._begin("Writing the dataset…", self._save_dataset()))
        frame.on("save-history", self._save_history)
        frame.on("files-closed", lambda: self._say(""))

    def work(self) -> bool:
        return self._errand.work()

    def draw(self) -> None:
        frame, busy = self.frame, self._errand.busy
        frame.text("files-status", self._doing if busy else "")
        frame.text("files-error", self._error)
        frame.attribute("files-table", "disabled", not self.session.allows("dataset"))

    def _say(self, error: str) -> None:
        self._error = error

    def _refused(self, reason: str) -> None:
        self._say(reason)
        self.frame.command("open", "files")

    def _begin(self, doing: str, steps: Generator[Any, None, None]) -> None:
        if self.session.allows("files"):
            self._doing, self._error = doing, ""
            self._errand.start(steps)

    def _name(self, what: str) -> str:
        return f"{file_stem(self.session.settings)}-{what}"

    def _save(self) -> Generator[None, None, None]:
        name = self._name(f"step-{self.session.experiment.step}.run.json")
        self.frame.command(
            "download", name, "application/json", (yield from write_run(self.session.experiment))
        )

    def _save_dataset(self) -> Generator[None, None, None]:
        name = self._name("data.csv")
        self.frame.command(
            "download", name, "text/csv", (yield from dataset_csv(self.session.experiment.runs[0]))
        )

    def _save_history(self) -> None:
        self.frame.command(
            "download", self._name("loss.csv"), "text/csv", history_csv(self.session.experiment)
        )

    def _open(self, upload: Upload) -> Generator[Any, None, None]:
        session = self.session
        if len(upload.content or "") > _SLOW_TO_OPEN:
            self.frame.command("open", "files")  # which says what is going on
        try:
            data = yield from upload.decoded(TOO_LARGE)
            outside_lessons = session.settings.with_values({key: DEFAULTS[key] for key in PLACE_KEYS})
            saved = yield from read_run(data, outside_lessons)
            check_locks(session.settings, saved.settings)
        except Refusal as reason:
            raise Refusal(f"{shortened(upload.name, 60)}: {reason}") from None
        session.pause()
        session.select(point=None)
        saved.resume_in(session.experiment)
        table = saved.settings.table
        if table and saved.settings.dataset == "table":
            session.loaded = Loaded(upload.key, table)
        for topic in ("diverged", "file"):
            session.notices.pop(topic, None)
        news = f"Opened {shortened(upload.name, 60)}, after {plural(session.experiment.step, 'step')}."
        altered = not all(network.as_saved for network in saved.networks)
        session.notices["file-opened"] = f"{news} {_ALTERED if altered else 'Press Play to go on.'}"
        self.frame.command("close", "files")
