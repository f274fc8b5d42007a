"""One step of a lesson: its scene, which is tried out here, and its prose."""

from collections.abc import Sequence
from math import inf

from nnlib.heads import BINARY

from ...code.program import design_of
from ...data.tables.table import Table
from ...refusal import Refusal
from ...settings.per_layer import check_fit
from ...settings.schema import CONTROL_OF, DEFAULTS, ROWS, SECOND_KEYS, TRAINING_KEYS, parse
from ...settings.value_types import Number
from ...training.experiment import Experiment
from ...training.sweep import parse_values
from ..goals import FINISHED, Situation, parse_best, parse_goal
from ..lesson import ALLOWED_UNSAID, CARDS, MAX_TRAINED, PARTS, Step
from ..question import MAX_QUESTIONS
from ..student import seeded
from .exercises import read_exercise, read_hints, take_blocks
from .fields import Fields, one_of, read_selection
from .header import Header
from .mistake import Findings, Mistake
from .outline import SECTIONS, WITH_QUESTIONS, Section, Tokens, is_block, split_sections
from .prose import Title, line_of, render
from .questions import IN_A_COPY, read_prediction, read_question, take_figures, try_figure

CONTROLS = ("slice", *ROWS)
ALLOWANCES = ("edit", "draw", "sweep", "compare", *ROWS, *(f"b.{key}" for key in SECOND_KEYS))
SCENE_KEYS = (
    "settings", "run", "trained", "controls", "allow", "select", "watch", "show", "veil", "goal", "best",
    "lock", "hide",
)  # fmt: skip
LOCKS = ("play", "step", "edit")
_TRAINED = Number(0, MAX_TRAINED, whole=True)
# What each key of a scene cannot do without.
_NEEDS = {
    "goal": ("try", "A goal needs a “### Try” section that puts it in words."),
    "best": ("goal", "The best is chosen among networks that meet the goal. Add a goal."),
    "veil": ("predict", "A veil lifts on a prediction, so it needs a “### Predict” section."),
}


class StepReader:
    """Reads the steps of one lesson in turn. Ordinary notes have no `version`."""

    def __init__(
        self, shared: dict[str, str], header: Header, findings: Findings, table: Table | None
    ) -> None:
        self._table = table
        self._shared, self._findings, self._is_copy = shared, findings, header.is_copy
        self._is_notes, self.version = header.version is None, header.version or 4
        self.sections = WITH_QUESTIONS if self.version >= 5 else SECTIONS
        self._is_header_sound = not findings.mistakes
        self._before: Step | None = None

    def read(self, line: int, title: Title, tokens: Tokens) -> Step | None:
        """None if it has a mistake."""
        count = len(self._findings.mistakes)
        with self._findings.noting():
            self._before = self._read(line, title, tokens)
        return self._before if len(self._findings.mistakes) == count else None

    def _read(self, line: int, title: Title, tokens: Tokens) -> Step:
        findings = self._findings
        if not title.text:
            findings.mistake(line, "A step needs a title after ##.")
        scene, tokens = self._take_scene(tokens, line)
        # In notes, a block called “solution” may be just that.
        has_code = not self._is_notes or any(each.content.startswith("write:") for each in tokens)
        blocks, tokens = take_blocks(tokens, self.version, findings) if has_code else ({}, tokens)
        figures = take_figures(tokens) if self.version >= 5 else []
        known = (*self.sections, "hints") if blocks else self.sections
        intro, found = split_sections(tokens, known, findings, self._is_notes)
        sections = {each.name: each for each in found}
        asked = [each for each in found if each.name == "question"]
        self._check_parts(line, scene, intro, found, has_exercise=bool(blocks))
        count = len(findings.mistakes)
        own, kept = scene.read_settings(), self._kept(scene)
        # With a setting left out, the scene would seem to have more mistakes than it has.
        can_be_tried = self._is_header_sound and len(findings.mistakes) == count
        selection: dict[str, int | str] = {}
        with findings.noting():
            selection = read_selection(scene["select"])
        predict, task, why = (sections.get(name, Section(name)) for name in SECTIONS)
        prediction: tuple[str, list[str], int | None] = "", [], None
        with findings.noting():
            prediction = read_prediction(predict, self._is_copy) if predict.tokens else prediction
        controls = scene.names("controls", CONTROLS, "control")
        step = Step(
            title=title.text,
            title_html=title.html,
            scene=(kept.scene if kept else self._shared) | own,
            changes=own if kept else None,
            trained=scene.number("trained", _TRAINED) or 0,
            controls=controls,
            free=[*(kept.free if kept else []), *controls],
            allowed=[*(kept.allowed if kept else []), *scene.names("allow", ALLOWANCES, "change to allow")],
            selection=selection,
            watch=scene.names("watch", [*PARTS, *controls], "part or control of this step"),
            show=scene.names("show", list(CARDS), "card"),
            veil=scene.names("veil", list(CARDS), "card"),
            goal=scene["goal"].text,
            best=scene["best"].text,
            intro=render(intro),
            question=prediction[0],
            options=prediction[1],
            right=prediction[2],
            task=render(task.tokens),
            why=render(why.tokens),
            points=task.points_or(1),
            prediction_points=predict.points_or(0),
            hidden=scene.names("hide", list(CARDS), "card"),
            table=self._table,
        )
        locks, hints = scene.names("lock", LOCKS, "thing to lock"), list[str]()
        with findings.noting():
            hints = (
                read_hints(sections["hints"].line, sections["hints"].tokens) if "hints" in sections else []
            )
        with findings.noting(scene["goal"].line):
            parse_goal(step.goal)
        if step.goal and step.is_personal and "seed" in step.offers:
            findings.mistake(
                scene["goal"].line, "With seed=student, a step with a goal cannot offer the seed."
            )
        design, tried = design_of(DEFAULTS, BINARY), None  # With any design, an exercise's mistakes show.
        if can_be_tried:
            with findings.noting(scene.settings[-1].line if scene.settings else line):
                run = _try_out(step, scene, findings).runs[0]
                design, tried = design_of(run.settings, run.problem.head), step
                allowed = dict.fromkeys([*step.allowed, *_implied(step, self.version)])
                step = step._replace(allowed=[name for name in allowed if name not in locks])
        if "exercise" in blocks:
            step = step._replace(exercise=read_exercise(blocks, design, hints, self._is_copy, findings))
        for name, at in figures if tried else ():
            with findings.noting(at):
                try_figure(step, name)
        questions = []
        for section in asked[:MAX_QUESTIONS]:
            with findings.noting():
                questions.append(read_question(section, tried, self._is_copy, findings))
        with findings.noting(scene["goal"].line):
            step = step._replace(locked=_locked(step, locks))
        return step._replace(questions=questions)

    def _check_parts(
        self, line: int, scene: Fields, intro: Tokens, sections: Sequence[Section], has_exercise: bool
    ) -> None:
        """Whether those that a step has go together."""
        findings, names = self._findings, [each.name for each in sections]
        for key, (needed, reason) in _NEEDS.items():
            if scene[key].text and needed not in names and not scene[needed].text:
                findings.mistake(scene[key].line, reason)
        if not (intro or {"predict", "try", "question"}.intersection(names) or self._is_notes):
            findings.mistake(line, "This step has no text.")
        if has_exercise and scene["goal"].text:
            findings.mistake(
                scene["goal"].line, "The goal of an exercise is right code, so it takes no other."
            )
        if names.count("question") > MAX_QUESTIONS:
            findings.mistake(line, f"A step has at most {MAX_QUESTIONS} questions.")
        for section in sections:
            if section.name == "why" and self._is_copy:
                findings.mistake(section.line, IN_A_COPY)
            if section.name == "try" and section.points and not (has_exercise or scene["goal"].text):
                findings.mistake(section.line, "These points need a goal or an exercise to earn them with.")
        outside = [*intro, *(token for each in sections if each.name != "question" for token in each.tokens)]
        for at in (line_of(token) for token in outside if is_block(token, "answer")):
            if self.version >= 5:
                findings.mistake(at, "This block belongs under a “### Question” heading.")
            else:
                findings.remark(at, "This block is shown. For questions, the header needs “format: 5”.")

    def _kept(self, scene: Fields) -> Step | None:
        """The step whose run this one goes on with."""
        text, line = scene["run"]
        with self._findings.noting():
            if one_of(text.lower() or "restart", ("restart", "keep"), "run", line) == "keep":
                if not self._before:
                    raise Mistake(line, "The first step has no run to keep.")
                return self._before
        return None

    def _take_scene(self, tokens: Tokens, line: int) -> tuple[Fields, Tokens]:
        scenes = []
        for token in (each for each in tokens if each.type == "fence"):
            name, (first, last) = token.info.strip().lower(), token.map or (0, 0)
            if name == "scene":
                scenes.append(token)
            elif self._is_notes:
                continue
            # Either slip would quietly turn part of the lesson into a listing.
            if token.content.count("\n") > last - first - 2 or (
                name in ("scene", "answer") and "\n```" in token.content
            ):
                raise Mistake(first + 1, "This block has no closing line of ```.")
            if name != "scene" and token.content.partition(":")[0].strip().lower() in SCENE_KEYS:
                self._findings.mistake(first + 1, "This looks like a scene. Begin it with ```scene.")
        for token in scenes[1:]:
            self._findings.mistake(line_of(token), "A step has only one scene. Begin a new step with ##.")
        lines, line = (scenes[0].content.split("\n"), line_of(scenes[0])) if scenes else ([], line)
        return Fields(lines, line + 1, SCENE_KEYS, self._findings), [
            each for each in tokens if each not in scenes
        ]


def _implied(step: Step, version: int) -> list[str]:
    """The changes that a step offers without saying so."""
    if version < 3:
        return ALLOWED_UNSAID
    settings = step.settings()
    implied = {"edit": settings.lr == 0, "draw": settings.dataset == "drawn" or "dataset" in step.free}
    return [name for name, applies in implied.items() if applies]


def _locked(step: Step, stated: Sequence[str]) -> list[str]:
    """With all other ways to the same end."""
    locked = set(stated)
    if any(each.name == "step" and not each.can_hold_between(1, inf) for each in parse_goal(step.goal)):
        locked |= {"play", "step"}  # or trained weights could be made the start
    if locked >= {"play", "step"} and step.trained:
        locked |= {"reset", "timeline"}
    if "edit" in locked:
        offers = {name.removeprefix("b.") for name in step.offers} | ({"code"} if step.exercise else set())
        offers |= {"depth", "width"} if "hidden" in offers else set()
        offers |= {"compare"} if any(name.startswith("b.") for name in step.offers) else set()
        locked |= {
            "depth",
            "width",
            *(CONTROL_OF[key] for key in TRAINING_KEYS if key in CONTROL_OF),
        } - offers
    if step.hidden:
        locked.add("phase")  # Backward writes the gradients on the diagram.
    return sorted(locked)


def _try_out(step: Step, scene: Fields, findings: Findings) -> Experiment:
    """Find now what would otherwise go wrong, or silently do nothing, in front of a class."""
    settings = step.settings()
    if settings.dataset == "table" and not step.table:
        raise Refusal("This lesson carries no table. Load one, and press “Insert the present set-up”.")
    experiment = Experiment.start(settings)
    _try_settings(step, experiment)
    for key in step.controls:
        if "dataset" not in step.controls and not settings.applies(key):
            findings.mistake(
                scene["controls"].line, f"{key} has no effect on the dataset {settings.dataset}."
            )
    for key, cards in (("watch", step.watch), ("show", step.show)):
        if "inspector" in cards and settings.tab == "none":
            findings.mistake(
                scene[key].line, f"To {key} the inspector, name its tab in the settings: tab=unit."
            )
    if step.selected().within(experiment.runs) != step.selected():
        shape = "-".join(map(str, experiment.runs[0].network.sizes))
        raise Mistake(
            scene["select"].line, f"There is no such unit, weight or point in this {shape} network."
        )
    with findings.noting(scene["goal"].line):
        _try_goal(step, experiment)
    with findings.noting(scene["best"].line):
        best = parse_best(step.best)
        if best and best.now(Situation(experiment.metrics, step.selected())) is None:
            raise Refusal(f"{best.name} is not measured in this step.")
    return experiment


def _try_settings(step: Step, experiment: Experiment) -> None:
    """Values that are each valid may still not go together."""
    settings = experiment.settings
    stated = seeded(step.scene if step.changes is None else step.changes)
    for run, keys in zip(experiment.runs, (stated, dict(settings.versus)), strict=False):
        for key in keys:
            asked = parse(key, stated[key]) if keys is stated else keys[key]
            check_fit(key, asked, len(run.settings.hidden))
        for key in ("weights", "cut"):
            if key in keys and run.settings[key].values and run.settings[key].sizes != run.network.sizes:
                shape = "-".join(map(str, run.network.sizes))
                raise Refusal(f"{key} must begin with this network’s shape, {shape}.")
    inputs = experiment.runs[0].network.sizes[0]
    if settings.applies("slice") and max(settings.slice) > inputs:
        raise Refusal(f"slice can name only the {inputs} inputs of this dataset.")
    try:
        parse_values(settings.sweep, settings.sweep_values)
    except Refusal as reason:
        raise Refusal(f"sweep-values does not suit sweep={settings.sweep}: {reason}.") from None


def _try_goal(step: Step, experiment: Experiment) -> None:
    settings, situation = experiment.settings, Situation(experiment.metrics, step.selected())
    if step.goal and any(each.code for each in settings.per_network()):
        raise Refusal("A goal is judged with the built-in functions, so its scene cannot have code.")
    data_may_change = "dataset" in step.controls or settings.dataset == "drawn"
    for condition in parse_goal(step.goal):
        if condition.which and not settings.compare:
            raise Refusal("There is no network B. Add compare=1 to the settings.")
        if condition is FINISHED and not settings.stop:
            raise Refusal("finished needs an end to the run. Add one to the settings, such as stop=500.")
        if condition.name == "active" and "layer" not in step.selection:
            raise Refusal("active counts the points of one unit. Name it, as in “select: layer 1, unit 2”.")
        if not data_may_change and condition.now(situation) is None:
            raise Refusal(f"{condition.name} is not measured on the dataset {settings.dataset}.")
