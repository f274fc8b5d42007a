"""One hand-in against the instructor's lesson: a result for each thing that can earn points."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..code.exercise import solution_of
from ..jobs import Job
from ..refusal import Refusal, quoted
from ..sandbox.interpreter import Sandbox
from .answers import Marked, follows_the_seed, mark, with_figures, written, written_key
from .attempt import read_attempt
from .hand_in import HandIn
from .judge import Outcome, Verdict, is_counted
from .lesson import Lesson, Step
from .question import Question, plain, responses_to
from .replay import Replays
from .student import seed_of

OTHER_ID = "It was done with another student’s ID."


class Result(NamedTuple):
    key: str  # the same for every student, and after steps have been moved or keys corrected
    step: int
    title: str
    kind: str  # that of a question, or "prediction", "goal" or "exercise"
    earned: float
    possible: float
    is_right: bool
    needs_marking: bool = False  # by the instructor
    is_personal: bool = False  # whether it follows the student's ID
    given: str = ""
    expected: str = ""
    diagnosis: str = ""  # the same words for the same slip
    reason: str = ""
    question: str = ""
    verdict: Verdict | None = None  # of a goal or an exercise


def results_of(
    lesson: Lesson, hand_in: HandIn, replays: Replays, sandbox: Sandbox | None = None
) -> Job[list[Result]]:
    """In the order of the lesson. Only a lesson with an exercise needs the sandbox."""
    if lesson.is_copy:
        raise Refusal(
            f"{quoted(lesson.title, 80)} is here only as the student’s copy, which has no keys. "
            "Give the instructor’s file."
        )
    lesson, hand_in = lesson.for_student(hand_in.student_id), hand_in.following(lesson)
    verdicts: dict[int, Verdict] = {}
    if lesson.has_exercise:
        from .code_marks import marked_code  # The page fetches it only when it is needed.

        assert sandbox
        verdicts = yield from marked_code(sandbox, lesson, hand_in)
    results, seen = [], Counter[str]()
    is_anothers = hand_in.seed not in (None, seed_of(hand_in.student_id))
    for index, (title, step) in enumerate(zip(lesson.titles, lesson.steps, strict=True)):
        if step.goal:
            verdicts[index] = yield from replays.judged(step, hand_in.solutions.get(index))
        seen[title] += 1
        found = [*_of_questions(step, index, hand_in)]
        found += [_of_task(step, index, hand_in, verdicts[index])] if step.is_marked else []
        for result in found:
            if is_anothers and result.is_personal and (result.given or index in hand_in.solutions):
                result = _as_anothers(result)
            key, name = f"{title}/{seen[title]}/{result.key}", f"{index + 1}. {title}: {result.title}"
            results.append(result._replace(key=key, title=name))
        yield
    return results


def _as_anothers(result: Result) -> Result:
    verdict = result.verdict and Verdict(Outcome.FAILED, OTHER_ID, can_open=result.verdict.can_open)
    return result._replace(
        earned=0, is_right=False, needs_marking=False, diagnosis=OTHER_ID, reason=OTHER_ID, verdict=verdict
    )


def _of_questions(step: Step, index: int, hand_in: HandIn) -> Iterator[Result]:
    if step.options:
        prediction = Question("choice", "", step.question, step.options, str(step.right))
        text = str(hand_in.answers.get(index, ""))
        result = _of_question(step, index, prediction._replace(points=step.prediction_points), text)
        yield result._replace(key="prediction", title="prediction", kind="prediction")
    responses, seen = responses_to(step.questions, hand_in.responses.get(index, ())), Counter[str]()
    for number, (question, response) in enumerate(zip(step.questions, responses, strict=True), 1):
        name = question.title or question.kind
        seen[name] += 1
        title = question.title or (f"question {number}" if len(responses) > 1 else "question")
        result = _of_question(step, index, question, response.text)
        yield result._replace(key=f"{name} {seen[name]}", title=title)


def _of_question(step: Step, index: int, question: Question, text: str) -> Result:
    is_text, given = question.kind == "text", written(question, text)
    is_right, diagnosis = Marked(False) if is_text else mark(step, question, text)
    return Result(
        key="",
        step=index,
        title="",
        kind=question.kind,
        earned=question.points if is_right else 0,
        possible=question.points,
        is_right=is_right,
        needs_marking=is_text and bool(given),
        is_personal=follows_the_seed(step, question),
        given=given,
        expected=written_key(step, question),
        diagnosis=diagnosis,
        reason=diagnosis,
        question=plain(with_figures(step, question.text, as_text=True)),
    )


def _of_task(step: Step, index: int, hand_in: HandIn, verdict: Verdict) -> Result:
    kind, is_met, source = "exercise" if step.exercise else "goal", verdict.outcome is Outcome.MET, ""
    if index in hand_in.code:
        with suppress(Refusal):  # the verdict says that it is damaged
            source = read_attempt(hand_in.code[index]).source
    possible = step.points if is_counted(step) else 0
    return Result(
        key=kind,
        step=index,
        title=kind,
        kind=kind,
        earned=possible if is_met else 0,
        possible=possible,
        is_right=is_met,
        needs_marking=verdict.outcome is Outcome.REPORTED and possible > 0,
        is_personal=step.is_personal and bool(step.goal),
        given=source,
        expected=solution_of(step.exercise) if step.exercise else step.goal,
        diagnosis=verdict.diagnosis,
        reason=verdict.reason,
        question=plain(with_figures(step, step.task, as_text=True)),
        verdict=verdict,
    )
