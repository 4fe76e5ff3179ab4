"""Has the judge grade a chapter's solutions, stubs and known mistakes, and finds the surprises."""

import doctest
import importlib.util
import io
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace

from grader.authoring.findings import Advice, place_of
from grader.authoring.teeth import weaknesses
from grader.checks.time_limit import Endless, in_time
from grader.course import Chapter, Course, Exercise
from grader.course.functions import functions_of, reference_for
from grader.course.handouts import chapter_file
from grader.course.mistakes import known_mistakes
from grader.course.modules import import_reference
from grader.course.settings import place
from grader.errors import GraderFault, InputError, explain
from grader.judge.judge import Judge
from grader.projects.catalogue import offered_projects
from grader.projects.running import Refused, run_project
from grader.results import Verdict
from grader.submissions import Submission, Upload


def chapter_findings(judge: Judge, exercises: list[Exercise]) -> Iterator[str]:
    """All that running can show of these exercises, which are of one chapter."""
    chapter = exercises[0].chapter
    try:
        if faults := list(_derivation_faults(judge.course, exercises)):
            yield from faults
            return
        yield from _name_clashes(exercises)
        for exercise, fault in (solutions := list(_solution_faults(judge, exercises))):
            if fault:
                yield fault
            elif exercise.kind == "code":
                yield from _uncaught_mistakes(judge, exercise)
                yield from (findings := list(weaknesses(exercise, judge.plan(exercise))))
                if all(isinstance(finding, Advice) for finding in findings):
                    yield from _lazy_answers(judge, exercise)
                yield from _failing_examples(judge.course, exercise)
        yield from _stubs_that_score(judge, chapter, exercises)
        if len(exercises) == len(chapter.ids) and not any(fault for _, fault in solutions):
            yield from _failing_projects(judge, chapter)
    except InputError as error:
        yield str(error)


def chance_findings(judge: Judge, exercises: list[Exercise]) -> Iterator[str]:
    """The part of `chapter_findings` that depends on the cases which the judge has drawn."""
    code = [exercise for exercise in exercises if exercise.kind == "code"]
    try:
        for exercise, fault in _solution_faults(judge, code) if code else ():
            yield from [fault] if fault else _uncaught_mistakes(judge, exercise)
    except InputError as error:
        yield str(error)


def _solution_faults(judge: Judge, exercises: list[Exercise]) -> Iterator[tuple[Exercise, str]]:
    """Each exercise, with what is wrong if its solution does not pass."""
    chapter = exercises[0].chapter
    verdicts = _verdicts(judge, chapter_file(chapter, chapter.exercises, solved=True), exercises)
    for exercise in exercises:
        verdict, fault = verdicts[exercise.id], ""
        if verdict.status != "passed" or (verdict.message and exercise.kind == "code"):
            fault = (
                f"{place_of(exercise)}: the solution of {exercise.id} does not pass. "
                f"Mend it, or its check.\n{verdict.detail or verdict.message}"
            )
        try:
            if exercise.kind == "code":
                judge.plan(exercise)
        except GraderFault as error:
            fault = str(error)
        yield exercise, fault


def _verdicts(judge: Judge, source: str, exercises: list[Exercise]) -> dict[str, Verdict]:
    result = judge.grade(Upload({"solution.py": source.encode()}), exercises)
    return {mark.id: mark.verdict for mark in result.marks}


def _with_function(judge: Judge, exercise: Exercise, function: str) -> Verdict:
    """The verdict on the reference with the exercise's function replaced."""
    original = functions_of(exercise.chapter)[exercise.id].text
    needed = reference_for(exercise.chapter, " ".join([function, *judge.plan(exercise).called]))
    source = needed.replace(original.rstrip(), function.rstrip())
    return _verdicts(judge, source, [exercise])[exercise.id]


def _stubs_that_score(judge: Judge, chapter: Chapter, exercises: list[Exercise]) -> Iterator[str]:
    verdicts = _verdicts(judge, chapter_file(chapter, chapter.exercises, solved=False), exercises)
    for exercise in exercises:
        if (verdict := verdicts[exercise.id]).status != "todo":
            yield (
                f"{place_of(exercise)}: the stub of {exercise.id} is {verdict.status}, not todo. "
                f"See that nothing else in the file defines that name.\n{verdict.message}"
            )


def _uncaught_mistakes(judge: Judge, exercise: Exercise) -> Iterator[str]:
    for mistake in known_mistakes(exercise):
        verdict = _with_function(judge, exercise, mistake.function)
        if verdict.status == "passed":
            check = judge.plan(exercise).sources[-1].place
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
        is_harmless = verdict.status == "failed" and judge.plan(exercise).dialogues
        yield (Advice if is_harmless else str)(f"{where}: [{exercise.id}.{mistake.name}] {fault}")


def _lazy_answers(judge: Judge, exercise: Exercise) -> Iterator[str]:
    function = functions_of(exercise.chapter)[exercise.id]
    for lazy in ("return None", "return 0"):
        if _with_function(judge, exercise, function.with_body(lazy)).status == "passed":
            yield (
                f"{judge.plan(exercise).sources[0].place}: the check of {exercise.id} passes "
                f"`{lazy}`. Add a case, or an assertion, that this fails."
            )
            return


def _failing_examples(course: Course, exercise: Exercise) -> Iterator[str]:
    chapter = exercise.chapter
    names = dict(vars(import_reference(course, chapter)))
    docstring = functions_of(chapter)[exercise.id].docstring
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    try:
        examples = doctest.DocTestParser().get_doctest(docstring, names, exercise.id, None, None)
        in_time(lambda: runner.run(examples, out=report.write))
    except (ValueError, Endless) as error:
        report.write(str(error))
    if text := report.getvalue():
        details = text[max(text.find("Failed example"), 0) :]
        yield f"{place_of(exercise)}: an example of {exercise.id} is wrong. Mend it.\n{details}"


def _failing_projects(judge: Judge, chapter: Chapter) -> Iterator[str]:
    for project in offered_projects(judge.course, chapter):
        where = f"{project.path}:1"
        if importlib.util.find_spec("matplotlib") is None:
            yield Advice(f"{where}: this project was not run. Install matplotlib.")
            continue
        homes = {name: judge.course.ids[name] for name in sorted(project.calls)}
        solved = {home: _solutions(home) for home in set(homes.values())}
        works = {name: solved[home] for name, home in homes.items()}
        try:
            outcome = run_project(judge, project, works)
        except GraderFault as fault:
            yield f"{where}: {fault}. Mend it."
            continue
        for mark in outcome.faults.marks[:1] if isinstance(outcome, Refused) else ():
            yield (
                f"{where}: the project fails with the solution of {mark.id}. Mend one of them.\n"
                f"{mark.verdict.message}"
            )


def _solutions(chapter: Chapter) -> Submission:
    source = chapter_file(chapter, chapter.exercises, solved=True)
    return Submission(Upload({f"{chapter.name}.py": source.encode()}))


def _functions_in_time(course: Course, chapter: Chapter) -> SimpleNamespace:
    try:
        names = vars(in_time(import_reference, course, chapter))
    except (Exception, SystemExit) as error:
        cause = f"the file cannot be imported. {explain(error)}. Mend it."
        raise InputError(f"{chapter.reference}:1: {cause}") from None
    functions = {name: item for name, item in names.items() if callable(item)}
    return SimpleNamespace(**{name: partial(in_time, item) for name, item in functions.items()})


def _name_clashes(exercises: list[Exercise]) -> Iterator[Advice]:
    for exercise in exercises:
        if exercise.kind == "derivation":
            from grader.symbolic import name_clashes

            for clash in name_clashes(exercise.spec):
                yield Advice(f"{place_of(exercise)}: [{exercise.id}] {clash}")


def _derivation_faults(course: Course, exercises: list[Exercise]) -> Iterator[str]:
    for exercise in exercises:
        if exercise.kind == "derivation":
            from grader.symbolic import verify_derivation

            needs_reference = "reference" in exercise.spec and exercise.chapter.reference
            reference = _functions_in_time(course, exercise.chapter) if needs_reference else None
            for fault in verify_derivation(exercise.spec, reference):
                yield f"{place_of(exercise)}: [{exercise.id}] {fault}"
