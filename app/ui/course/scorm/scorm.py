"""The dialog that makes a SCORM package, and the button with which a student ends a visit to one."""

from dataclasses import dataclass

from ....jobs import Job
from ....session.state import State
from ....session.view_state import ViewState
from ...toolkit.view import View

_JOB = "package"


@dataclass(frozen=True)
class PackageState(ViewState):
    news: str = ""
    failure: str = ""


class ScormView(View):
    def on_save(self, what: str) -> None:
        session = self.session

        def saving() -> Job[None]:
            yield from session.bundles.fetch("scorm")
            from ....session.scorm import saving_package

            session.show(PackageState, news=(yield from saving_package(session, what)))

        session.show(PackageState, news="", failure="")
        session.jobs.start(_JOB, saving(), lambda reason: session.show(PackageState, failure=reason))

    def on_finish(self) -> None:
        from ....session.scorm import finishing

        self.session.jobs.start("finish", finishing(self.session))

    def draw(self, state: State) -> None:
        view = state.view(PackageState)
        self.frame.text("scorm-news", "Making the package…" if _JOB in state.jobs else view.news)
        self.frame.text("scorm-failure", view.failure)
