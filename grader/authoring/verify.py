"""Proves a course: solutions pass, stubs score nothing, mistakes are caught, nothing leaks."""

import doctest
import io
from collections.abc import Iterator, Sequence

from grader.authoring import proofreading
from grader.authoring.build import generated_files, is_installed_copy, leftovers, output_folder
from grader.authoring.findings import Advice, place_of
from grader.authoring.teeth import weaknesses
from grader.course import Chapter, Course, Exercise
from grader.course.functions import functions_of, reference_for
from grader.course.generated import state_of
from grader.course.handouts import chapter_file
from grader.course.mistakes import known_mistakes
from grader.course.modules import import_reference
from grader.course.settings import place
from grader.errors import GraderFault, InputError
from grader.judge.judge import Judge
from grader.judge.own_work import own_judge
from grader.results import Verdict
from grader.submissions import Upload


def verify(course: Course, exercises: Sequence[Exercise], seeds: int = 1) -> Iterator[str]:
    """Yields faults and `Advice`. More `seeds` prove the checks on other classes' cases too."""
    output_folder(course)  # refuses a release
    yield from proofreading.layout_faults(course, exercises)
    readable = []
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        yield from (findings := list(proofreading.chapter_faults(course, chapter)))
        if all(isinstance(finding, Advice) for finding in findings):
            readable.append(chapter)
    if len(readable) == len({exercise.chapter for exercise in exercises}):
        yield from _stale_files(course, exercises)
    for number in range(seeds):
        with own_judge(course, f"class {number}".encode() if number else b"practice") as judge:
            for chapter in readable:
                own = [exercise for exercise in exercises if exercise.chapter == chapter]
                for finding in dict.fromkeys(_run_chapter(judge, own, thorough=number == 0)):
                    yield f"{finding} [seed {number}]" if number else finding


def _run_chapter(judge: Judge, exercises: list[Exercise], thorough: bool) -> Iterator[str]:
    chapter = exercises[0].chapter
    try:
        if thorough and (faults := list(_derivation_faults(judge.course, exercises))):
            yield from faults
            return
        solution = chapter_file(chapter, chapter.exercises, solved=True)
        code = [exercise for exercise in exercises if exercise.kind == "code"]
        verdicts = _verdicts(judge, solution, exercises if thorough else code)
        for exercise in exercises if thorough else code:
            yield from _exercise_faults(judge, exercise, verdicts[exercise.id], thorough)
        if thorough:
            yield from _stubs_that_score(judge, chapter, exercises)
    except InputError as error:
        yield str(error)


def _exercise_faults(
    judge: Judge, exercise: Exercise, verdict: Verdict, thorough: bool
) -> Iterator[str]:
    if exercise.kind == "code":
        try:
            plan = judge.plan(exercise)
        except GraderFault as fault:
            yield str(fault)
            return
    if verdict.status != "passed" or (verdict.message and exercise.kind == "code"):
        yield (
            f"{place_of(exercise)}: the solution of {exercise.id} does not pass. "
            f"Mend it, or its check.\n{verdict.detail or verdict.message}"
        )
    elif exercise.kind == "code":
        yield from _uncaught_mistakes(judge, exercise)
        if thorough:
            yield from (findings := list(weaknesses(exercise, plan)))
            if all(isinstance(finding, Advice) for finding in findings):
                yield from _lazy_answers(judge, exercise)
            yield from _failing_examples(judge.course, exercise)


def _stale_files(course: Course, exercises: Sequence[Exercise]) -> Iterator[str]:
    root = output_folder(course)
    if is_installed_copy(course) and not (root / "solutions").exists():
        return
    for name, text in generated_files(exercises).items():
        state = state_of(root / name, text)
        if state == "edited":
            yield f"{root / name}:1: this file was edited. Move it away and run `mlkata build`."
        elif state != "current":
            yield f"{root / name}:1: this file is {state}. Run `mlkata build`."
    for path in leftovers(course, exercises):
        yield f"{path}:1: this is left over from a chapter that is gone. Delete it."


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
        runner.run(examples, out=report.write)
    except ValueError as error:
        report.write(str(error))
    if text := report.getvalue():
        details = text[max(text.find("Failed example"), 0) :]
        yield f"{place_of(exercise)}: an example of {exercise.id} is wrong. Mend it.\n{details}"


def _derivation_faults(course: Course, exercises: list[Exercise]) -> Iterator[str]:
    for exercise in exercises:
        if exercise.kind == "derivation":
            from grader.symbolic import verify_derivation

            needs_reference = "reference" in exercise.spec and exercise.chapter.reference
            reference = import_reference(course, exercise.chapter) if needs_reference else None
            for fault in verify_derivation(exercise.spec, reference):
                yield f"{place_of(exercise)}: [{exercise.id}] {fault}"
