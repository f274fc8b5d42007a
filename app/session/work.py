"""All of a student's work, as one value. Undo keeps earlier ones, and a lesson sets one aside."""

from dataclasses import dataclass, field, replace

from ..settings.schema import DEFAULTS, TABLE_KEYS, TRAINING_KEYS, Settings
from ..settings.value_types import Shaped
from ..training.experiment import Experiment
from ..training.pins import Pin
from ..training.selection import Selection
from ..training.sweep import Sweep
from .hand_set import Spare, follow_shape
from .table_state import TableSource


@dataclass(frozen=True, eq=False)
class Work:
    settings: Settings
    experiment: Experiment
    source: TableSource | None = None  # of `settings.table`
    spare: Spare = field(default_factory=dict)
    sweep: Sweep | None = None  # the latest results of "Many seeds"
    selection: Selection = field(default_factory=Selection)
    suggested: bool = False  # whether B's activation is only the page's suggestion
    key: str = ""  # under which the browser keeps it. A command leaves it empty to begin a new run.
    code_text: str = ""  # in the editor. `settings.code` is the source in use.
    pins: tuple[Pin, ...] = ()  # the curves that the Loss card keeps, to compare with

    @staticmethod
    def start(settings: Settings, source: TableSource | None = None) -> "Work":
        return Work(settings, Experiment.start(settings), source, code_text=settings.code)

    @property
    def is_private(self) -> bool:
        """Whether the network learns from a table that the visitor loaded."""
        is_given = self.has_lessons_table or (self.source and self.source.by_host)
        return self.settings.dataset == "table" and not is_given

    @property
    def has_lessons_table(self) -> bool:
        return bool(self.source and self.source.table.digest)

    @property
    def hand_set_weights(self) -> list[Shaped]:
        in_settings = (self.settings.weights, dict(self.settings.versus).get("weights", Shaped()))
        spare = (value for slot, value in self.spare.items() if slot.key == "weights")
        return [each for each in (*in_settings, *spare) if each.values]

    @property
    def drawing(self) -> str:
        """With the strokes that a rewind has taken off the screen. The next change brings them back."""
        shown, latest = self.experiment.settings, self.experiment.timeline.moments[-1].runs[0].settings
        return latest.drawn if shown.applies("drawn") and shown.drawn != latest.drawn else self.settings.drawn

    @property
    def next_settings(self) -> Settings:
        """What a change of training builds on."""
        return self.settings.with_values({"drawn": self.drawing})

    def changed(self, settings: Settings) -> "Work":
        """It restarts only if the new settings demand it."""
        old = self.settings
        if settings.drawn == old.drawn != self.drawing and (
            settings.values(TRAINING_KEYS) != old.values(TRAINING_KEYS)
        ):
            settings = settings.with_values({"drawn": self.drawing})
        settings, spare = follow_shape(old, settings, self.spare, carry=True)
        return self._with(settings, spare, self.experiment.changed(old, settings))

    def restarted(self, settings: Settings, experiment: Experiment | None = None) -> "Work":
        """With exactly these settings: at step 0, or with an experiment from a file."""
        if settings.drawn == self.settings.drawn and not settings.applies("drawn"):
            settings = settings.with_values({"drawn": self.drawing})
        _, spare = follow_shape(self.settings, settings, self.spare, carry=False)
        return self._with(settings, spare, experiment or self.experiment.restarted(settings))

    def begun(self) -> "Work":
        """As a new run that a link or a file has brought. Its code can be read before it is run."""
        return replace(self, suggested=False, key="", code_text=self.settings.code or self.code_text)

    def with_source(self, source: TableSource | None, values: dict[str, object]) -> "Work":
        settings = self.settings.with_table(source.table if source else None)
        settings = settings.adjusted(DEFAULTS.values(TABLE_KEYS) | values)
        return replace(self.changed(settings), source=source)

    def with_table_to_pass_along(self, source: TableSource | None) -> "Work":
        """A lesson's run is stored without the student's table, unless it learns from it."""
        return self if self.source or not source else self.with_source(source, {})

    def moved_to(self, experiment: Experiment) -> "Work":
        """At another step of the same run, with the settings of that step."""
        then = experiment.settings
        if then is self.experiment.settings:
            return replace(self, experiment=experiment)
        settings = self.settings.with_values(then.values([key for key in TRAINING_KEYS if then.applies(key)]))
        return replace(self, settings=settings, experiment=experiment)

    def _with(self, settings: Settings, spare: Spare, experiment: Experiment) -> "Work":
        sweep, selection = self.sweep, self.selection
        if sweep and sweep.settings.dataset == "table" and sweep.settings.table is not settings.table:
            sweep = None
        if settings.dataset != self.settings.dataset:
            selection = selection._replace(point=None, place=None)
        # The editor shows code that arrives, unless it holds other text that was never put in use.
        is_spent = self.code_text.strip() in ("", self.settings.code.strip())
        has_arrived = settings.code not in ("", self.settings.code) and not settings.lesson
        text = settings.code if has_arrived and is_spent else self.code_text
        return replace(
            self,
            settings=settings,
            experiment=experiment,
            spare=spare,
            sweep=sweep,
            selection=selection,
            code_text=text,
        )
