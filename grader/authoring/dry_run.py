"""Grades a chapter's solutions and stubs, runs its projects, and reports what goes wrong."""

import importlib.util
from collections.abc import Iterator

from grader.checks.measures import validated_measure
from grader.course import Chapter, Exercise
from grader.course.findings import Advice
from grader.course.leaderboards import MEASURES, has_measure
from grader.errors import GraderFault, InputError
from grader.judge.judge import Judge
from grader.judge.measuring import measure_answer
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.projects.catalogue import offered_projects
from grader.projects.running import ProjectBlocked, run_project
from grader.results import DONE, Verdict
from grader.submissions import Submission, Upload


def chapter_findings(judge: Judge, exercises: list[Exercise]) -> Iterator[str]:
    """All that running can show of these exercises, which are of one chapter."""
    chapter = exercises[0].chapter
    try:
        faults = {x.id: list(kind_of(x).faults(judge.context, x)) for x in exercises}
        sound = [item for item in exercises if not faults[item.id]]
        for exercise, fault in _solution_faults(judge, chapter, sound):
            faults[exercise.id].append(fault)
        for exercise in exercises:
            yield from faults[exercise.id] or kind_of(exercise).weaknesses(judge.context, exercise)
        yield from _stubs_that_score(judge, chapter, sound)
        yield from _failing_measures(judge, sound)
        if len(exercises) == len(chapter.ids) and not any(faults.values()):
            yield from _failing_projects(judge, chapter)
    except InputError as error:
        yield str(error)


def seed_findings(judge: Judge, exercises: list[Exercise]) -> Iterator[str]:
    """The part of `chapter_findings` that depends on the cases which the judge has drawn."""
    drawn = [item for item in exercises if kind_of(item).depends_on_seed]
    try:
        faults = dict(_solution_faults(judge, exercises[0].chapter, drawn))
        for exercise in drawn:
            if exercise in faults:
                yield faults[exercise]
            else:
                yield from kind_of(exercise).seed_weaknesses(judge.context, exercise)
    except InputError as error:
        yield str(error)


def _solution_faults(
    judge: Judge, chapter: Chapter, exercises: list[Exercise]
) -> Iterator[tuple[Exercise, str]]:
    """Each exercise whose solution does not pass, with what is wrong."""
    verdicts = _verdicts(judge, chapter_file(chapter, chapter.exercises, solved=True), exercises)
    for exercise in exercises:
        if (verdict := verdicts[exercise.id]).status not in DONE:
            fault = f"the solution of {exercise.id} does not pass. Mend it, or its check."
            yield exercise, f"{exercise.place}: {fault}\n{verdict.detail or verdict.message}"


def _verdicts(judge: Judge, source: str, exercises: list[Exercise]) -> dict[str, Verdict]:
    result = judge.grade(Upload({"solution.py": source.encode()}), exercises)
    return {mark.id: mark.verdict for mark in result.marks}


def _stubs_that_score(judge: Judge, chapter: Chapter, exercises: list[Exercise]) -> Iterator[str]:
    verdicts = _verdicts(judge, chapter_file(chapter, chapter.exercises, solved=False), exercises)
    for exercise in exercises:
        if (verdict := verdicts[exercise.id]).status != "todo":
            yield (
                f"{exercise.place}: the stub of {exercise.id} is {verdict.status}, not todo. "
                f"See that nothing else in the file defines that name.\n{verdict.message}"
            )


def _failing_measures(judge: Judge, exercises: list[Exercise]) -> Iterator[str]:
    for exercise in filter(has_measure, exercises):
        with validated_measure(judge.course, exercise, judge.context.seed) as validated:
            source = chapter_file(exercise.chapter, exercise.chapter.exercises, solved=True)
            work = Submission(Upload({"solution.py": source.encode()}), judge.course.ids)
            taken = measure_answer(judge.context.launcher, validated, work)
        if taken.value is None:
            where = exercise.chapter.files(MEASURES)[-1]
            yield f"{where}:1: the solution of {exercise.id} gets no rank. Mend it.\n{taken.detail}"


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
        if isinstance(outcome, ProjectBlocked):
            mark = outcome.faults.marks[0]
            yield (
                f"{where}: the project fails with the solution of {mark.id}. Mend one of them.\n"
                f"{mark.verdict.message}"
            )


def _solutions(chapter: Chapter) -> Submission:
    source = chapter_file(chapter, chapter.exercises, solved=True)
    return Submission(Upload({f"{chapter.name}.py": source.encode()}))
