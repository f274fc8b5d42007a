"""Everything that the student can change, and what each command does. It knows nothing of widgets."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ..analysis.maps import Maps, grid_for, is_cheap
from ..refusal import Refusal
from ..settings.links import read_link, write_link
from ..settings.schema import DEFAULTS, FRAME_KEYS, PLACE_KEYS, TRAINING_KEYS, Settings
from ..settings.value_types import Shaped
from ..training.experiment import Diverged, Experiment
from ..training.metrics import Metrics
from ..training.selection import Selection

if TYPE_CHECKING:
    from ..training.sweep import Sweep
    from .uploads import Loaded

# All in seconds. Training gets what drawing leaves of a frame, so "Max" paints 27 frames a second.
_LONGEST_FRAME = 0.037
_LEAST_TRAINING = 0.025
_CENSUS_BUDGET = 0.008
_AS_MANY_AS_FIT = 10**9
_MOST_HELD = 8


@dataclass(frozen=True)
class Environment:
    """What the page reports about where it is running."""

    layout: str = "full"
    dark: bool = False
    em: float = 13.5  # the size of the page's text, in pixels
    framed: bool = False
    reduced_motion: bool = False
    address: str = ""  # of the page, without the fragment


@dataclass
class LessonRequest:
    """A wish to enter, move in or leave a lesson. It has to wait until the lessons have been fetched."""

    settings: Settings
    changes: Mapping[str, object] | None = None  # as a call gave them; None for a link
    failure: str = ""


class Session:
    def __init__(self) -> None:
        self.experiment = Experiment(DEFAULTS)
        self.environment = Environment()
        self.playing = False
        self.pending_steps = 0  # steps asked for and not yet taken
        self.at_rest = False  # nothing has changed for a moment, so there is time for sharp maps
        self.notices: dict[str, str] = {}  # by topic, so that a newer one replaces its like
        self.events = 0  # counts the user's inputs: a refused one changes a widget and nothing else
        self.ticks = 0  # counts the frames of training
        self.more_settings = False
        self.featured: tuple[str, ...] | None = None  # the only controls to show, if a lesson says so
        self.lesson_request: LessonRequest | None = None
        self.scene_starts_at = 0  # the step up to which a lesson trains before it hands over
        self.loaded: Loaded | None = None  # the file behind `settings.table`
        self.opened = DEFAULTS  # as the link gave them, to tell the student's own work from its author's
        self.sweep: Sweep | None = None  # the latest of "Many seeds"
        self.pen: int | None = 0  # the class that the pointer paints on drawn data; None erases
        self.drawings: deque[str] = deque(maxlen=100)  # earlier ones, for Undo
        self._selection = Selection()
        self._credit = 0.0  # the fraction of a step that slow motion has earned
        self._trained_until = 0.0  # the last deadline, if training ran up to it
        self._just_restarted = False
        self._held: dict[str, dict[str, object]] = {}
        self._maps = WeakKeyDictionary[Metrics, Maps]()  # each goes when its reading does

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def selection(self) -> Selection:
        return self._selection.within(self.experiment.runs)

    @property
    def reading(self) -> Metrics:
        """Of the network that the inspector is on."""
        return self.experiment.metrics[self.selection.which]

    @property
    def is_setting_scene(self) -> bool:
        return self.pending_steps > 0 and self.experiment.step < self.scene_starts_at

    def has_network(self, which: int) -> bool:
        """An event or a frame for the second network can arrive just after it has gone."""
        return which < len(self.experiment.metrics)

    def select(self, **parts: int | None) -> None:
        self._selection = self.selection._replace(**parts)  # type: ignore[arg-type]

    def maps(self, which: int) -> Maps:
        reading = self.experiment.metrics[which]
        run = reading.run
        # After a restart another one often follows, as a slider moves on.
        sharp = (
            not self.playing
            and not self.pending_steps
            and (self.at_rest or (is_cheap(run) and run.state.step > 0))
        )
        grid = grid_for(run, self.settings.slice, sharp)
        known = self._maps.get(reading)
        if known and known.grid.axes == grid.axes and known.grid.side >= grid.side:
            return known
        maps = self._maps[reading] = Maps(run, grid)
        return maps

    def offers(self, control: str) -> bool:
        return control not in self.settings.hide

    def allows(self, control: str) -> bool:
        return self.offers(control) and control not in self.settings.lock

    def play(self) -> None:
        self.playing, self._credit = True, 1.0
        if self._is_frozen:
            self.notices["frozen"] = (
                "The learning rate is 0 here, so training leaves the weights as they are."
            )

    @property
    def _is_frozen(self) -> bool:
        return not any(each.lr for each in self.settings.per_network())

    def pause(self) -> None:
        self.playing, self.pending_steps = False, 0

    def step(self, count: int = 1) -> None:
        self.playing = False
        self.pending_steps += count

    def reset(self) -> None:
        self.restart(self.settings)

    def new_seed(self) -> None:
        self.change({"seed": (self.settings.seed + 1) % 2**32})

    def rewind(self, step: float) -> None:
        self.pause()
        self.experiment.rewind(step)
        self.notices.pop("diverged", None)

    def remember_drawing(self) -> None:
        self.drawings.append(self.settings.drawn)

    def change(self, raw: Mapping[str, object]) -> None:
        """Change settings by their link keys: all of them, or none."""
        settings = self.settings.changed(raw)
        if {"lesson", "lesson-step"} & set(self.settings.differences(settings)):
            self.lesson_request = LessonRequest(
                settings.changed({"lesson-step": raw.get("lesson-step", 1)}), raw
            )
            return
        if "weights" not in raw and {"seed", "init"} & set(self.settings.differences(settings)):
            # Both of these ask for fresh random weights.
            rival = tuple(pair for pair in settings.versus if pair[0] != "weights")
            settings = settings.with_values({"weights": Shaped(), "versus": rival})
        self.apply(settings)
        if "play" in raw:
            self.play() if settings.play else self.pause()

    def apply(self, settings: Settings) -> None:
        before = self.settings
        if self.experiment.change(settings):
            self._restarted(before)

    def restart(self, settings: Settings) -> None:
        before = self.settings
        self.experiment.restart(settings)
        self._restarted(before)

    def use_table(self, loaded: "Loaded") -> None:
        table = loaded.table
        fresh = {
            "dataset": "table",
            "table": table,
            "split": 80,
            "slice": tuple(column + 1 for column in table.telling_inputs()),
            "standardize": True,
        }
        self.restart(self.settings.with_values(fresh))
        self.loaded = loaded
        self.notices = {
            topic: text for topic, text in self.notices.items() if not topic.startswith(("file", "link"))
        }
        if table.notes:
            self.notices["file"] = " ".join(table.notes)

    def open_link(self, link: str, kept: Mapping[str, object] | None = None) -> None:
        """A link is a whole set-up: it starts at step 0, unless only the display differs from now."""
        base = DEFAULTS.with_values({"table": self.settings.table, **(kept or {})})
        self._hold(self.settings)
        if kept:
            self._hold(read_link(link, base).settings)
        settings, notices = read_link(link, base, self._held)
        if kept is None:
            self.opened = settings
        if settings.lesson and any(settings[key] != self.settings[key] for key in PLACE_KEYS):
            self.apply(self.settings.with_values({key: settings[key] for key in FRAME_KEYS}))
            self.lesson_request = LessonRequest(settings)
        else:
            self.open_settings(settings)
        self.notices = {f"link {index}": notice for index, notice in enumerate(notices)}

    def _hold(self, settings: Settings) -> None:
        """Keep what is too large for the address, so that editing it or going Back does not lose it."""
        link = write_link(settings)
        if link.ticket:
            self._held.pop(link.ticket, None)
            self._held[link.ticket] = {key: settings[key] for key in link.left_out if key != "table"}
            self._held = dict(list(self._held.items())[-_MOST_HELD:])

    def open_settings(self, settings: Settings) -> None:
        self.lesson_request = None
        if any(settings[key] != self.settings[key] for key in TRAINING_KEYS):
            self.restart(settings)
        else:
            self.apply(settings)
        if settings.play and not self.environment.reduced_motion:
            self.play()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal into a notice."""
        try:
            yield
        except Refusal as reason:
            self.notices["refused"] = str(reason)

    def tick(self) -> None:
        """Do one frame's worth of training."""
        self.ticks += 1
        if "frozen" in self.notices and not self._is_frozen:
            del self.notices["frozen"]
        just_restarted, self._just_restarted = self._just_restarted, False
        if self.pending_steps:
            taken = self._train(self.pending_steps)
            self.pending_steps = max(0, self.pending_steps - taken)
        elif self.playing and not just_restarted:  # step 0 gets a frame of its own
            self._play_on()

    def count_dead(self) -> bool:
        """Returns whether the dead flags now describe the step on screen."""
        return self.experiment.count_dead(perf_counter() + _CENSUS_BUDGET)

    def _play_on(self) -> None:
        speed, stop = self.settings.speed, self.settings.stop
        if isinstance(speed, str):
            steps = _AS_MANY_AS_FIT
        else:
            steps, self._credit = int(max(self._credit, speed)), self._credit % 1 + speed
        stopping = self.experiment.step < stop
        self._train(min(steps, stop - self.experiment.step) if stopping else steps)
        if stopping and self.experiment.step == stop:
            self.pause()

    def _train(self, steps: int) -> int:
        before = self.experiment.step
        try:
            if steps:
                deadline = max(self._trained_until + _LONGEST_FRAME, perf_counter() + _LEAST_TRAINING)
                self.experiment.advance(steps, deadline)
                self._trained_until = deadline if perf_counter() > deadline else 0.0
                self.notices.pop("diverged", None)
        except (Diverged, Refusal) as reason:
            self.pause()
            self.notices["diverged"] = str(reason)
        return self.experiment.step - before

    def _restarted(self, before: Settings) -> None:
        if before.dataset != self.settings.dataset:
            self.select(point=None)
            self.notices.pop("file", None)
        self.pending_steps, self._just_restarted = 0, True
        self.notices.pop("diverged", None)
