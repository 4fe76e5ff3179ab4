"""Proves a course: solutions pass, stubs score nothing, mistakes are caught, nothing leaks."""

import ast
import doctest
import io
import re
from collections.abc import Iterator, Sequence

from grader.authoring.build import generated_files, is_installed_copy, output_folder
from grader.authoring.malformed import spoilt
from grader.checks.failures import Failure, show
from grader.checks.frozen import freeze
from grader.checks.plans import Plan
from grader.course import Chapter, Course, Exercise
from grader.course.functions import functions_of
from grader.course.generated import state_of
from grader.course.handouts import chapter_file
from grader.course.mistakes import known_mistakes
from grader.course.modules import import_reference
from grader.errors import GraderFault, InputError, explain
from grader.judge.judge import Judge
from grader.judge.own_work import own_judge
from grader.results import Verdict
from grader.submissions import Upload

MIN_CASES = 20


def verify(course: Course, exercises: Sequence[Exercise], seeds: int = 1) -> Iterator[str]:
    """Yields the faults. With more `seeds`, the checks are proved on other classes' cases too."""
    yield from _stale_files(course, exercises)
    for number in range(seeds):
        seed = f"class {number}".encode() if number else b"practice"
        with own_judge(course, seed) as judge:
            for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
                own = [exercise for exercise in exercises if exercise.chapter == chapter]
                try:
                    faults = list(_chapter_faults(judge, chapter, own, thorough=number == 0))
                except InputError as error:
                    faults = [str(error)]
                yield from (f"{fault} [seed {number}]" if number else fault for fault in faults)


def _stale_files(course: Course, exercises: Sequence[Exercise]) -> Iterator[str]:
    root = output_folder(course)
    if is_installed_copy(course) and not (root / "solutions").exists():
        return
    for name, text in generated_files(exercises).items():
        state = state_of(root / name, text)
        if state == "edited":
            yield f"{root / name} was edited. Move it away and run `mlkata build`."
        elif state != "current":
            yield f"{root / name} is {state}. Run `mlkata build`."


def _chapter_faults(
    judge: Judge, chapter: Chapter, exercises: list[Exercise], thorough: bool
) -> Iterator[str]:
    code = [exercise for exercise in exercises if exercise.kind == "code"]
    solution = chapter_file(chapter, chapter.exercises, solved=True)
    verdicts = _verdicts(judge, solution, exercises if thorough else code)
    for exercise in exercises if thorough else code:
        verdict = verdicts[exercise.id]
        if verdict.status != "passed" or (verdict.message and exercise.kind == "code"):
            why = verdict.detail or verdict.message
            yield f"{_place(exercise)}: the solution of {exercise.id} does not pass. {why}"
        elif exercise.kind == "code":
            yield from _uncaught_mistakes(judge, exercise)
            if thorough:
                yield from _weak_checks(judge, exercise)
                yield from _failing_examples(judge.course, exercise)
    if thorough:
        stubs = chapter_file(chapter, chapter.exercises, solved=False)
        for name, verdict in _verdicts(judge, stubs, exercises).items():
            if verdict.status != "todo":
                yield f"{chapter.folder}: the stub of {name} is {verdict.status}, not todo."
        yield from _leaks(judge.course, chapter, stubs)
        yield from _derivation_faults(judge.course, exercises)


def _verdicts(judge: Judge, source: str, exercises: list[Exercise]) -> dict[str, Verdict]:
    result = judge.grade(Upload({"solution.py": source.encode()}), exercises)
    return {mark.id: mark.verdict for mark in result.marks}


def _with_function(judge: Judge, exercise: Exercise, function: str) -> Verdict:
    """The verdict on the reference with the exercise's function replaced."""
    original = functions_of(exercise.chapter)[exercise.id].text
    source = exercise.chapter.source.replace(original.rstrip(), function.rstrip())
    return _verdicts(judge, source, [exercise])[exercise.id]


def _uncaught_mistakes(judge: Judge, exercise: Exercise) -> Iterator[str]:
    for mistake in known_mistakes(exercise):
        where = f"{exercise.chapter.folder / 'mistakes.toml'}: [{exercise.id}.{mistake.name}]"
        verdict = _with_function(judge, exercise, mistake.function)
        if verdict.status == "passed":
            yield f"{where} is not caught. Add a case that tells it from the solution."
        elif verdict.status == "review":
            yield f"{where} breaks the check. {verdict.detail}"
        elif verdict.mistake != mistake.name:
            yield (
                f"{where} is not recognised, but taken for {verdict.mistake}. It must run to its "
                f"end, and differ from every other mistake on some case. {verdict.message}"
            )


def _weak_checks(judge: Judge, exercise: Exercise) -> Iterator[str]:
    where = f"{exercise.chapter.folder / 'checks.py'}: the check of {exercise.id}"
    plan = judge.plan(exercise)
    statement = functions_of(exercise.chapter)[exercise.id].statement
    for lazy in ("None", "0"):
        if _with_function(judge, exercise, f"{statement}    return {lazy}\n").status == "passed":
            yield f"{where} passes `return {lazy}`. Give it an assertion, or a `check` call."
            break
    count = plan.direct_calls + sum(len(item.public + item.hidden) for item in plan.batches)
    if count < MIN_CASES:
        yield f"{where} has {count} cases. Give it {MIN_CASES} or more."
    if not any(batch.public for batch in plan.batches):
        yield f"{where} has no public case. Yield one as `public(...)`."
    try:
        freeze(exercise, plan)
        _try_malformed_results(plan)
    except (InputError, GraderFault) as error:
        yield f"{where}: {error}"


def _try_malformed_results(plan: Plan) -> None:
    for batch in plan.batches:
        for case in (*batch.public[:1], *batch.hidden[-1:]) if batch.rule else ():
            for result in spoilt(case.want):
                try:
                    batch.hold(result, case)
                except Failure:
                    continue
                except Exception as error:
                    raise GraderFault(
                        f"its rule crashes on the result {show(result, 200)}, with "
                        f"{explain(error)}. Read the result with the as_ helpers and `require`."
                    ) from error


def _failing_examples(course: Course, exercise: Exercise) -> Iterator[str]:
    module = import_reference(course, exercise.chapter)
    function = getattr(module, exercise.id)
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(function, globs=dict(vars(module))):
        if runner.run(example, out=report.write).failed:
            yield f"{_place(exercise)}: an example of {exercise.id} is wrong.\n{report.getvalue()}"


def _leaks(course: Course, chapter: Chapter, stubs: str) -> Iterator[str]:
    rules = chapter.folder / "rules.py"
    shipped = {"the stubs": stubs, "lesson.md": chapter.lesson}
    shipped["rules.py"] = rules.read_text(encoding="utf-8") if rules.exists() else ""
    shipped["a hint"] = " ".join(hint for item in chapter.exercises for hint in item.hints)
    answers = {name: function.body for name, function in functions_of(chapter).items()}
    answers |= {
        item.id: item.spec["solution"] for item in chapter.exercises if "solution" in item.spec
    }
    for place, text in shipped.items():
        for name, answer in answers.items():
            if _squeezed(answer) and _squeezed(answer) in _squeezed(text):
                yield f"{chapter.folder}: {place} holds the answer to {name}. Take it out."
    for node in ast.walk(ast.parse(chapter.source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield f"{chapter.reference}:{node.lineno}: a chapter stands alone. Drop this import."
    for node in ast.parse(chapter.source).body:
        targets = [target.id for target in getattr(node, "targets", []) if type(target) is ast.Name]
        for name in [node.name] if isinstance(node, ast.ClassDef) else targets:
            if name in course.ids:
                yield f"{chapter.reference}:{node.lineno}: {name} is an exercise's id. Rename it."


def _derivation_faults(course: Course, exercises: list[Exercise]) -> Iterator[str]:
    for exercise in exercises:
        if exercise.kind == "derivation":
            from grader.symbolic import verify_derivation

            chapter = exercise.chapter
            reference = import_reference(course, chapter) if chapter.reference else None
            for fault in verify_derivation(exercise.spec, reference):
                yield f"{_place(exercise)}: [{exercise.id}] {fault}"


def _squeezed(text: str) -> str:
    return re.sub(r"#.*|\s+", "", text)


def _place(exercise: Exercise) -> str:
    if exercise.kind == "derivation":
        return str(exercise.chapter.folder / "derivations.toml")
    return f"{exercise.chapter.reference}:{functions_of(exercise.chapter)[exercise.id].line}"
