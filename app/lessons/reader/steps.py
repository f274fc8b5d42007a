"""One step of a lesson: its scene, which is tried out here, and its prose."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from ...code.program import design_of
from ...refusal import Refusal
from ...settings.per_layer import check_fit
from ...settings.schema import ROWS, SECOND_KEYS, parse
from ...settings.value_types import Number
from ...training.experiment import Experiment
from ...training.sweep import parse_values
from ..goals import FINISHED, Situation, parse_best, parse_goal
from ..lesson import ALLOWED_UNSAID, CARDS, MAX_TRAINED, PARTS, Step
from .exercises import read_exercise, read_hints, take_blocks
from .fields import Fields, names, one_of, read_selection, read_settings
from .mistake import Mistake, blaming
from .prose import Prose

CONTROLS = ("slice", *ROWS)
ALLOWANCES = ("edit", "draw", "sweep", "compare", *ROWS, *(f"b.{key}" for key in SECOND_KEYS))
SCENE_KEYS = (
    "settings", "run", "trained", "controls", "allow", "select", "watch", "show", "veil", "goal", "best",
)  # fmt: skip
SECTIONS = ("predict", "try", "why")
_TRAINED = Number(0, MAX_TRAINED, whole=True)
_BOX = re.compile(r"\[([ xX]?)\]\s+")

Tokens = Sequence[Token]


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def split_at(tag: str, tokens: Tokens) -> tuple[Tokens, list[tuple[Token, Tokens]]]:
    """What comes before the first heading of this rank, then each one's words with what follows it."""
    starts = [i for i, t in enumerate(tokens) if (t.type, t.tag, t.level) == ("heading_open", tag, 0)]
    ends = [*starts, len(tokens)]
    return tokens[: ends[0]], [
        (tokens[a + 1], tokens[a + 3 : b]) for a, b in zip(starts, ends[1:], strict=True)
    ]


def read_step(
    heading: Token, tokens: Tokens, shared: dict[str, str], before: Step | None, prose: Prose, version: int
) -> Step:
    line = line_of(heading)
    name = prose.title(heading, line)
    if not name.text:
        raise Mistake(line, "A step needs a title after ##.")
    scene, tokens = _take_scene(tokens, line)
    blocks, tokens = take_blocks(tokens, version)
    intro, sections = _sections(tokens, (*SECTIONS, "hints") if blocks else SECTIONS)
    question, options, right = (
        _prediction(*sections["predict"], prose) if "predict" in sections else ("", [], None)
    )
    task, why = (prose.render(sections[key][1]) if key in sections else "" for key in ("try", "why"))
    own = read_settings(scene.settings)
    keeps = one_of(scene["run"].text.lower() or "restart", ("restart", "keep"), "run", scene["run"].line)
    kept = before if keeps == "keep" else None
    if keeps == "keep" and not before:
        raise Mistake(scene["run"].line, "The first step has no run to keep.")
    if scene["goal"].text and not task:
        raise Mistake(scene["goal"].line, "A goal needs a “### Try” section that puts it in words.")
    if scene["best"].text and not scene["goal"].text:
        raise Mistake(scene["best"].line, "The best is chosen among networks that meet the goal. Add a goal.")
    if scene["veil"].text and not options:
        raise Mistake(
            scene["veil"].line, "A veil lifts on a prediction, so it needs a “### Predict” section."
        )
    with blaming(scene["trained"].line):
        trained = _TRAINED.parse(scene["trained"].text or 0)
    controls = names(scene["controls"], CONTROLS, "control")
    step = Step(
        title=name.text,
        title_html=name.html,
        scene=(kept.scene if kept else shared) | own,
        changes=own if kept else None,
        trained=trained,
        controls=controls,
        free=[*(kept.free if kept else []), *controls],
        allowed=[*(kept.allowed if kept else []), *names(scene["allow"], ALLOWANCES, "change to allow")],
        selection=read_selection(scene["select"]),
        watch=names(scene["watch"], [*PARTS, *controls], "part or control of this step"),
        show=names(scene["show"], list(CARDS), "card"),
        veil=names(scene["veil"], list(CARDS), "card"),
        goal=scene["goal"].text,
        best=scene["best"].text,
        intro=prose.render(intro),
        question=question,
        options=options,
        right=right,
        task=task,
        why=why,
    )
    if not (step.intro or question or task):
        raise Mistake(line, "This step has no text.")
    experiment = _try_out(step, scene, scene.settings[-1].line if scene.settings else line)
    if blocks:
        if step.goal:
            raise Mistake(scene["goal"].line, "The goal of an exercise is right code, so it takes no other.")
        run, hints = experiment.runs[0], read_hints(*sections["hints"], prose) if "hints" in sections else []
        step = step._replace(exercise=read_exercise(blocks, design_of(run.settings, run.problem.head), hints))
    return step._replace(allowed=list(dict.fromkeys([*step.allowed, *_implied(step, version)])))


def _implied(step: Step, version: int) -> list[str]:
    """The changes that a step offers without saying so."""
    if version < 3:
        return ALLOWED_UNSAID
    settings = step.settings()
    implied = {"edit": settings.lr == 0, "draw": settings.dataset == "drawn" or "dataset" in step.free}
    return [name for name, applies in implied.items() if applies]


def _take_scene(tokens: Tokens, line: int) -> tuple[Fields, Tokens]:
    blocks = [token for token in tokens if token.type == "fence" and token.info.strip().lower() == "scene"]
    for token in tokens:
        if token.type == "fence":
            _check_fence(token, is_scene=any(token is block for block in blocks))
    if not blocks:
        return Fields([], line + 1, SCENE_KEYS), tokens
    if len(blocks) > 1:
        raise Mistake(line_of(blocks[1]), "A step has only one scene. Begin a new step with ##.")
    rest = [token for token in tokens if token is not blocks[0]]
    return Fields(blocks[0].content.split("\n"), line_of(blocks[0]) + 1, SCENE_KEYS), rest


def _check_fence(token: Token, is_scene: bool) -> None:
    """Either slip would quietly turn part of the lesson into a listing."""
    first, last = token.map or (0, 0)
    if token.content.count("\n") > last - first - 2 or (is_scene and "\n```" in token.content):
        raise Mistake(line_of(token), "This block has no closing line of ```.")
    if not is_scene and token.content.partition(":")[0].strip().lower() in SCENE_KEYS:
        raise Mistake(line_of(token), "This looks like a scene. Begin it with ```scene.")


def _sections(tokens: Tokens, known: Sequence[str]) -> tuple[Tokens, dict[str, tuple[int, Tokens]]]:
    intro, parts = split_at("h3", tokens)
    sections: dict[str, tuple[int, Tokens]] = {}
    for heading, body in parts:
        line = line_of(heading)
        name = one_of(heading.content.lower(), known, "section", line)
        if name in sections:
            raise Mistake(line, f"This step has a “{heading.content}” section already.")
        if not body:
            raise Mistake(line, f"The “{heading.content}” section is empty.")
        sections[name] = line, body
    return intro, sections


def _prediction(line: int, tokens: Tokens, prose: Prose) -> tuple[str, list[str], int]:
    """A question, then a list in which `[x]` marks the right answer."""
    lists = [i for i, token in enumerate(tokens) if token.type == "bullet_list_open" and token.level == 0]
    if not lists or lists[-1] == 0 or tokens[-1].type != "bullet_list_close":
        raise Mistake(line, "Predict takes a question, then answers as lines of “- [ ] …” and one “- [x] …”.")
    options: list[str] = []
    marked: list[int] = []
    for token in (token for token in tokens[lists[-1] :] if token.type == "inline"):
        first = token.children[0] if token.children else token
        box = _BOX.match(first.content)
        if not box or first.type != "text":
            raise Mistake(
                line_of(token), "An answer begins with “- [ ] ”, or “- [x] ” if it is the right one."
            )
        first.content = first.content[box.end() :]
        if box[1].strip():
            marked.append(len(options))
        # An answer is a button, which cannot hold a link or a term.
        token.children = [each for each in token.children or [] if not each.type.startswith("link_")]
        options.append(prose.render([token]))
    if len(options) < 2 or len(marked) != 1:
        raise Mistake(line_of(tokens[lists[-1]]), "Give two or more answers, and mark exactly one with [x].")
    return prose.render(tokens[: lists[-1]]), options, marked[0]


def _try_out(step: Step, scene: Fields, settings_line: int) -> Experiment:
    """Find now what would otherwise go wrong, or silently do nothing, in front of a class."""
    with blaming(settings_line):
        settings = step.settings()
        experiment = Experiment.start(settings)
        sizes = experiment.runs[0].network.sizes
        _try_settings(step, experiment)
    if step.selected().within(experiment.runs) != step.selected():
        shape = "-".join(map(str, sizes))
        raise Mistake(
            scene["select"].line, f"There is no such unit, weight or point in this {shape} network."
        )
    for key in step.controls:
        if "dataset" not in step.controls and not settings.applies(key):
            raise Mistake(scene["controls"].line, f"{key} has no effect on the dataset {settings.dataset}.")
    for key, cards in (("watch", step.watch), ("show", step.show)):
        if "inspector" in cards and settings.tab == "none":
            raise Mistake(scene[key].line, f"To {key} the inspector, name its tab in the settings: tab=unit.")
    with blaming(scene["goal"].line):
        _try_goal(step, experiment)
    with blaming(scene["best"].line):
        best = parse_best(step.best)
        if best and best.now(Situation(experiment.metrics, step.selected())) is None:
            raise Refusal(f"{best.name} is not measured in this step.")
    return experiment


def _try_settings(step: Step, experiment: Experiment) -> None:
    """Values that are each valid may still not go together."""
    settings = experiment.settings
    stated = step.scene if step.changes is None else step.changes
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
