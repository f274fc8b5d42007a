"""Marking the code in a hand-in file, by running it again on new inputs."""

from ..code.checker import compare
from ..grammar import isolated, plural
from ..jobs import Job
from ..refusal import Refusal
from ..sandbox.interpreter import Sandbox
from .attempt import read_attempt
from .hand_in import HandIn
from .judge import Outcome, Verdict
from .lesson import Lesson


def marked_code(sandbox: Sandbox, lesson: Lesson, hand_in: HandIn) -> Job[dict[int, Verdict]]:
    """By step. The file gets an interpreter of its own, so what its code does costs only its own marks."""
    code = "".join(step.exercise.solution + step.exercise.inputs for step in lesson.steps if step.exercise)
    verdicts, teacher = {}, sandbox.kept(f"solutions of {lesson.id}", code)
    with sandbox.fresh() as student:
        for index, step in enumerate(lesson.steps):
            if step.exercise is None:
                continue
            if index not in hand_in.code:
                verdicts[index] = Verdict(Outcome.MISSING)
                continue
            try:
                attempt = read_attempt(hand_in.code[index])
            except Refusal as damage:
                verdicts[index] = Verdict(Outcome.FAILED, str(damage))
                continue
            if attempt.took_solution:
                verdicts[index] = Verdict(Outcome.SOLUTION_TAKEN, "The student took the solution.")
                continue
            feedback = yield from compare(
                student, teacher, step.exercise, attempt.source, attempt.earlier, "mark"
            )
            faults = [feedback.failure.text] if feedback.failure else []
            faults += [f"{each.function}: {each.message}" for each in feedback.checks if not each.passed]
            reason = isolated(faults[0].replace("`", "")) if faults else "The code is right on new inputs."
            if attempt.hints:
                reason = f"{reason.removesuffix('.')}. The student took {plural(attempt.hints, 'hint')}."
            slips = [each.message.replace("`", "") for each in feedback.checks if not each.passed]
            diagnosis = "The code does not load." if feedback.failure else isolated("".join(slips[:1]))
            outcome = Outcome.MET if feedback.passed else Outcome.FAILED
            verdicts[index] = Verdict(outcome, reason, diagnosis=diagnosis)
    return verdicts
