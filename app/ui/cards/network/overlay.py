"""What lies over a drawn network as HTML: the buttons that change its shape, and its numbers."""

from nnlib import train_step
from nnlib.layers import Plan

from ....analysis.probe import Probe
from ....data.problem import Problem
from ....session.commands.writing import wrong_arrays
from ....session.dead import Unit
from ....session.state import State
from ....training.experiment import Replayed
from ....training.run import Run
from ....training.selection import Address
from ...toolkit.markup import joined
from ...toolkit.view import SHEET, Part, View, memoised
from .diagram import Diagram
from .labels import Box
from .marks import input_names, word_boxes
from .number_layout import NumberLayout, place_numbers, with_weight
from .numbers import activation_label, activation_name, probe_numbers, weight_numbers
from .shape_buttons import BarState, ShapeButtons, is_touched
from .wrong_gradients import WrongGradients


class Overlay(Part):
    def __init__(self, view: View, slot: str, which: int) -> None:
        super().__init__(view)
        self._slot, self._which = slot, which
        self._buttons: list[Box] = []
        self._wrong = WrongGradients(view)
        self._placed = self.layout = NumberLayout()

    def draw_over(self, state: State, diagram: Diagram, run: Run) -> None:
        settings, selection = state.settings, state.selection
        is_inspected = selection.which == self._which
        probe = state.probe if is_inspected else None
        chosen = selection.weight if is_inspected and (probe or selection.layer is not None) else None
        plans = run.network.plans
        layer = state.view(BarState).layer
        usable = shape_controls(state, run)
        self._draw_buttons(diagram, run.problem, plans, usable, state.featured is None, layer)
        letters = 8 + max(len(activation_name(run, layer)) for layer in range(len(plans)))
        self._place(diagram, run.problem, self._buttons, chosen and chosen[:2], bool(probe), letters)
        weight = chosen if probe or selection.array else None
        self._add_chosen(diagram, self._placed, weight if selection.array else None)
        replayed = state.experiment.replayed(self._which)
        self._draw_numbers(run, self.layout, weight, settings.allows("edit"), probe, settings.phase, replayed)
        if self._which == 0:
            self._wrong.draw_wrong(diagram, wrong_arrays(state))

    @memoised
    def _draw_buttons(
        self,
        diagram: Diagram,
        problem: Problem,
        plans: list[Plan],
        usable: dict[str, bool],
        can_fold: bool,
        layer: int,
    ) -> None:
        size = self.frame.sizes[self._slot]
        buttons = ShapeButtons(diagram, size, self.em, self._which, usable, is_touched(self.frame))
        words = word_boxes(diagram, problem, size[0], self.em)
        if "inputs" in usable and can_fold:
            buttons.add_input_button()
        buttons.add_layers([activation_label(plan.activation) for plan in plans if plan.activation], layer)
        buttons.add_end_headings()
        buttons.add_frozen(plans, words)
        buttons.add_input_switches(input_names(diagram, problem))
        self._buttons = buttons.boxes
        self.frame.html(f"{self._slot}-shape", joined(buttons.parts))

    @memoised
    def _place(
        self,
        diagram: Diagram,
        problem: Problem,
        buttons: list[Box],
        unit: Unit | None,
        following: bool,
        letters: int,
    ) -> None:
        size = self.frame.sizes[self._slot]
        taken = [*buttons, *word_boxes(diagram, problem, size[0], self.em)]
        self._placed = place_numbers(diagram, size, self.em, taken, unit, following, letters)

    @memoised
    def _add_chosen(self, diagram: Diagram, placed: NumberLayout, weight: Address | None) -> None:
        size = self.frame.sizes[self._slot]
        self.layout = with_weight(placed, diagram, size, self.em, weight) if weight else placed

    @memoised
    def _draw_numbers(
        self,
        run: Run,
        layout: NumberLayout,
        weight: Address | None,
        editable: bool,
        probe: Probe | None,
        phase: str,
        replayed: Replayed | None,
    ) -> None:
        if not self.frame.is_due(SHEET):
            return
        parts = [weight_numbers(layout, run, self._which, weight, editable)]
        if probe:
            changes = None
            if phase == "update" and layout.notes and not run.has_large_batch:
                after = (
                    replayed.run.state if replayed else train_step(run.state, run.problem.train, run.recipe)
                )
                if after.network.sizes == run.network.sizes:
                    changes = after.network.parameters - run.network.parameters
            parts.append(probe_numbers(layout, probe, phase, changes, self.em))
        self.frame.html(f"{self._slot}-numbers", joined(parts))


def shape_controls(state: State, run: Run) -> dict[str, bool]:
    """Those that are on offer, and whether each is unlocked."""
    settings, featured = state.settings, state.featured
    has_inputs = settings.applies("inputs") and not settings.compare
    names = ["width", "depth", "activation", *(["inputs"] if has_inputs else [])]
    return {
        name: settings.allows(name) and (name not in ("width", "depth") or "hidden" not in settings.lock)
        for name in names
        if settings.offers(name) and (not state.is_following if featured is None else name in featured)
        if not run.settings.is_replaced(name)
    }
