"""Grades an exercise's known mistakes and lazy answers, and runs its examples."""

import doctest
import io
from collections.abc import Iterator

from grader.checks.time_limit import CourseCodeTimeout, with_time_limit
from grader.course import Course, Exercise
from grader.course.definitions import definitions_of, reference_for
from grader.course.findings import Advice
from grader.course.mistakes import known_mistakes
from grader.course.modules import import_reference, working_in
from grader.course.parsing import place
from grader.kinds.code.check_strength import weaknesses
from grader.kinds.context import GradingContext
from grader.results import Verdict
from grader.submissions import Submission, Upload


def findings(context: GradingContext, exercise: Exercise) -> Iterator[str]:
    yield from uncaught_mistakes(context, exercise)
    yield from (
        found := list(weaknesses(context.course, exercise, context.code_grader.plan(exercise)))
    )
    if all(isinstance(finding, Advice) for finding in found):
        yield from _lazy_answers(context, exercise)
    yield from _failing_examples(context.course, exercise)


def uncaught_mistakes(context: GradingContext, exercise: Exercise) -> Iterator[str]:
    for mistake in known_mistakes(exercise):
        verdict = _with_function(context, exercise, mistake.source)
        if verdict.status == "passed":
            check = context.code_grader.plan(exercise).tests[-1].place
            fault = f"is not caught. Add a case that tells it from the solution ({check})."
        elif verdict.status == "review":
            fault = (
                f"breaks the check. Make the check refuse it with an assertion. {verdict.detail}"
            )
        elif verdict.mistake != mistake.name:
            fault = (
                f"is not recognised, but taken for {verdict.mistake or 'an unknown one'}. It must "
                f"run to its end, and differ from every other mistake on some case.\n"
                f"{verdict.message}"
            )
        else:
            continue
        where = place(mistake.file, exercise.id, mistake.name)
        # What only an assertion catches is marked wrong, as it should be, but may go unnamed.
        is_harmless = (
            verdict.status == "failed" and context.code_grader.plan(exercise).interactive_tests
        )
        finding = f"{where}: [{exercise.id}.{mistake.name}] {fault}"
        yield Advice(finding) if is_harmless else finding


def _lazy_answers(context: GradingContext, exercise: Exercise) -> Iterator[str]:
    function = definitions_of(exercise.chapter)[exercise.id]
    where = context.code_grader.plan(exercise).tests[0].place
    for lazy in ("return None", "return 0"):
        verdict = _with_function(context, exercise, function.with_body(lazy))
        passed = [f"{exercise.id}'s part {x.name}" for x in verdict.parts if x.status == "passed"]
        if verdict.status == "passed" or passed:
            yield (
                f"{where}: the check of {[*passed, exercise.id][0]} passes "
                f"`{lazy}`. Add a case, or an assertion, that this fails."
            )
            return


def _failing_examples(course: Course, exercise: Exercise) -> Iterator[str]:
    chapter = exercise.chapter
    names = dict(vars(import_reference(course, chapter)))
    docstring = definitions_of(chapter)[exercise.id].docstring
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    try:
        examples = doctest.DocTestParser().get_doctest(docstring, names, exercise.id, None, None)
        with working_in(chapter):
            with_time_limit(lambda: runner.run(examples, out=report.write))
    except (ValueError, CourseCodeTimeout) as error:
        report.write(str(error))
    if text := report.getvalue():
        details = text[max(text.find("Failed example"), 0) :]
        yield f"{exercise.place}: an example of {exercise.id} is wrong. Mend it.\n{details}"


def _with_function(context: GradingContext, exercise: Exercise, function: str) -> Verdict:
    """The verdict on the reference with the exercise's function replaced."""
    original = definitions_of(exercise.chapter)[exercise.id].text
    needed = reference_for(
        exercise.chapter, " ".join([function, *context.code_grader.plan(exercise).called])
    )
    source = needed.replace(original.rstrip(), function.rstrip())
    submission = Submission(Upload({"solution.py": source.encode()}), context.course.ids)
    return context.code_grader.grade(submission, [exercise])[exercise.id]
