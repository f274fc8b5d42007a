"""Says how training is going to someone who listens: briefly after each change, and in full when asked."""

from collections.abc import Iterator

from ...grammar import plural
from ...session.state import State
from ...training.experiment import NAMES
from ..toolkit.spoken import dead_in_words, mistakes_in_words, scores_in_words, trend_in_words
from ..toolkit.view import View


class ReportView(View):
    def make(self) -> None:
        self._was_playing = self._is_asked = False
        self._told = ""  # the latest brief report

    def on_say(self) -> None:
        self._is_asked = True

    def draw(self, state: State) -> None:
        frame, is_veiled = self.frame, bool(self.frame.shown.get(("page", "data-veil")))
        frame.attribute("page", "data-playing", state.playing)
        if self._is_asked:
            opening = "Training" if state.running else "Paused"
            frame.request("announce", f"{opening} {_report(state, is_veiled, in_full=True)}")
        elif state.playing and not self._was_playing:
            frame.request("announce", "Training.")
        elif self._was_playing and not state.playing:
            self._told = _report(state, is_veiled)
            frame.request("announce", f"Paused {self._told}")
        elif (state.at_rest or not self._told) and state.opened and not (state.running or is_veiled):
            self._tell_change(state)
        self._was_playing, self._is_asked = state.playing, False

    def _tell_change(self, state: State) -> None:
        """The run that the page opens with is no news."""
        if all(state.figures(run).is_measured for run in state.experiment.runs):
            before, self._told = self._told, _report(state, is_veiled=False)
            if before and before != self._told:
                self.frame.request("announce", f"Now {self._told}", True)


def _report(state: State, is_veiled: bool, in_full: bool = False) -> str:
    sentences = [f"at step {state.experiment.step:,}."]
    if is_veiled:  # The figures would give a lesson's answer away.
        return f"{sentences[0]} Make your prediction first."
    for which, name in enumerate(NAMES[: len(state.experiment.runs)]):
        if state.settings.compare:
            sentences.append(f"Network {name}.")
        sentences += _sentences(state, which, in_full)
    return " ".join(filter(None, sentences))


def _sentences(state: State, which: int, in_full: bool) -> Iterator[str]:
    run, record = state.experiment.runs[which], state.experiment.records[which]
    figures = state.figures(run)
    if not figures.rows:
        yield "There are no training points yet."
        return
    hidden = state.lesson_step.hidden if state.lesson_step else ()  # Their figures may be a question's key.
    if "loss" not in hidden:
        yield from scores_in_words(figures)
        if in_full:
            yield trend_in_words(record, run.state.step)
    if in_full and "prediction" not in hidden and run.problem.kind in ("line", "plane"):
        yield mistakes_in_words(state.maps(run).grid, figures)
    if "network" in hidden:
        return
    if in_full:
        can_die = record.dead and any(plan.can_die for plan in run.network.plans)
        yield dead_in_words(record, run) or ("No unit is dead." if can_die else "")
    elif record.dead and record.dead.step == run.state.step and (dead := int(record.dead.dead.sum())):
        yield f"{plural(dead, 'dead unit')}."
