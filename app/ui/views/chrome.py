"""The page around the plots: notices, the address bar, the theme, the tabs, and which parts are shown."""

from ...settings.describe import describe, training_differences
from ...settings.links import describe_left_out, write_link
from ...settings.schema import DEFAULTS, TABS, Settings
from ...training.experiment import NAMES
from ..frame import Frame
from ..markup import action, joined, tag
from ..session import Session
from ..view import View

_SAVE_RUN = action("Save run file", "files:save-run", cls="offer")


class ChromeView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._left_out: list[str] = []
        self._enlarged = {"backprop", "seeds", "code"}  # the tabs that get more of the height
        frame.on("dismiss", self._dismiss)
        frame.on("notice", lambda text: session.notices.update(page=text))
        frame.on("tab", lambda name: session.change({"tab": name}))
        frame.on("inspect", lambda which: session.select(which=int(which)))
        frame.on("enlarge", self._toggle_size)
        frame.on("compare", self._toggle_compare)
        frame.on("full-size", self._warn_of_what_stays)

    def _dismiss(self, *words: str) -> None:
        self.session.notices.pop(" ".join(words), None)

    def _warn_of_what_stays(self) -> None:
        if lost := write_link(self.session.settings).left_out:
            self.session.notices["carry"] = (
                f"A new tab cannot be given {describe_left_out(lost)}. Save a run file, and open it there."
            )

    def _toggle_size(self) -> None:
        self._enlarged ^= {self.session.settings.tab}

    def _toggle_compare(self) -> None:
        session, settings = self.session, self.session.settings
        if not session.allows("compare"):
            return
        changes: dict[str, object] = {"compare": not settings.compare}
        if not settings.compare:
            changes["tab"] = "compare"
        elif settings.tab == "compare":
            changes["tab"] = "unit"
        if not settings.compare and not settings.versus and session.allows("activation"):
            changes["versus"] = {"activation": "relu" if settings.activation == "tanh" else "tanh"}
        session.change(changes)

    def draw(self) -> None:
        session = self.session
        if self.changed("settings", session.settings, session.environment):
            self._draw_link(session.settings)
            self._draw_parts(session.settings)
            self._draw_network_names(session.settings)
        enlarged = session.settings.tab in self._enlarged and session.offers("inspector")
        self.frame.attribute("page", "data-enlarged", enlarged)
        self.frame.attribute("enlarge", "aria-pressed", str(enlarged).lower())
        for which in range(len(NAMES)):
            self.frame.attribute(
                f"inspect-{which}", "aria-pressed", str(which == session.selection.which).lower()
            )
        self.frame.show("unit", session.selection.layer is not None)
        self.frame.show("unit-empty", session.selection.layer is None)
        if self.changed("notices", *session.notices.items()):
            if "refused" in session.notices:  # perhaps a link, which must not stay in the address bar
                self.frame.command("address", write_link(session.settings).fragment)
            self.frame.html(
                "notices",
                joined(
                    tag(
                        "div",
                        tag("p", text),
                        _SAVE_RUN if topic in ("carry", "storage") and session.allows("files") else "",
                        action("×", "dismiss", topic, aria_label="Dismiss this notice"),
                        cls="notice",
                        data_tone="trouble" if topic in ("diverged", "refused") else "plain",
                    )
                    for topic, text in session.notices.items()
                ),
            )

    def _draw_link(self, settings: Settings) -> None:
        link = write_link(settings)
        if not self.session.lesson_request:  # or a reload now would lose the lesson
            self.frame.command("address", link.fragment)
        # From a frame, the new tab chooses its own layout. Elsewhere this link is the way out of compact.
        full = write_link(
            settings.with_values({"layout": "auto" if self.session.environment.framed else "full"})
        )
        self.frame.attribute("full-size", "href", f"#{full.fragment}")
        lost = [key for key in link.left_out if key != "table"]
        if lost != self._left_out:
            self._left_out = lost
            self.session.notices.pop("carry", None)
            if lost:
                self.session.notices["carry"] = (
                    f"A link cannot carry {describe_left_out(lost)}. A run file can."
                )

    def _draw_parts(self, settings: Settings) -> None:
        session, frame = self.session, self.frame
        frame.command("appearance", settings.layout, settings.theme)
        frame.attribute("page", "data-compare", settings.compare)
        frame.show("inspector", session.offers("inspector"))
        for part in ("lessons", "compare", "files", "share"):
            frame.show(f"{part}-button", session.offers(part))
            frame.attribute(f"{part}-button", "disabled", not session.allows(part))
        frame.attribute("compare-button", "aria-pressed", str(settings.compare).lower())
        tabs = [
            name
            for name in TABS
            if (name != "compare" or settings.compare) and (name != "code" or session.offers("files"))
        ]
        chosen = settings.tab if settings.tab in tabs else DEFAULTS.tab
        for name in TABS:
            frame.show(f"{name}-tab", name in tabs)
            frame.attribute(f"{name}-tab", "aria-selected", str(name == chosen).lower())
            frame.attribute(f"{name}-tab", "tabindex", "0" if name == chosen else "-1")
            frame.attribute(f"{name}-tab", "disabled", name != chosen and not session.allows("inspector"))
            frame.show(f"{name}-panel", name == chosen)

    def _draw_network_names(self, settings: Settings) -> None:
        networks = settings.per_network()
        keys = training_differences(networks[0], networks[-1])
        for index, suffix in enumerate(("", "-b")):
            difference = describe(networks[-index], keys) or "as A" * index
            name = ": ".join(filter(None, [NAMES[index], difference])) if settings.compare else ""
            self.frame.text(f"network{suffix}-name", name)
            self.frame.text(f"prediction{suffix}-name", name)
