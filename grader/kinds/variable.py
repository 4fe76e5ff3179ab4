"""Variables: top-level code that leaves a frame, a pipeline or any other value under a name."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from grader.course import Exercise, Release
from grader.course.definitions import Body, definitions_of, given_code
from grader.kinds.code import Code
from grader.kinds.kind import Cell, SolutionWrapper
from grader.results import Verdict
from grader.submissions import Submission, Upload
from grader.submissions.submission import Answer
from grader.submissions.variable_spans import is_given, sections
from grader.text import listed

if TYPE_CHECKING:
    from grader.checks.plans import Plan
    from grader.kinds.context import GradingContext
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement

_RUNS = Verdict("answered", "It runs. Its value is checked after you hand in.")


class Variable(Code):
    def gap(self, exercise: Exercise) -> str:
        assigned = definitions_of(exercise.chapter)[exercise.id].assigned
        return "".join(f"{name} = ...\n" for name in assigned) or "...\n"

    def stub(self, exercise: Exercise) -> str:
        return definitions_of(exercise.chapter)[exercise.id].with_body(self.gap(exercise))

    def cells(
        self, exercise: Exercise, worth: str, wrap: SolutionWrapper | None = None
    ) -> list[Cell]:
        """The statement is Markdown.

        Given code has its own cell, so it runs even if the answer raises.
        """
        head, body, given = definitions_of(exercise.chapter)[exercise.id].pieces
        assert isinstance(head, str) and isinstance(body, Body) and isinstance(given, str)
        heading, *lines = head.splitlines()
        statement = "\n".join(line.removeprefix("#").removeprefix(" ") for line in lines)
        code = wrap(body.text, "") if wrap else self.gap(exercise)
        cells = [
            ("markdown", f"### `{exercise.id}`\n\n{worth}\n\n{statement}"),
            ("code", f"{heading}\n{code}"),
        ]
        return [*cells, ("code", given.strip())] if given.strip() else cells

    def public_plan(self, context: GradingContext, exercise: Exercise) -> Plan:
        """A plan that only reads the variables, since their values would give the answer away."""
        from grader.checks.cases import Batch, Case
        from grader.checks.plans import Plan
        from grader.checks.tracing import Trace
        from grader.sandbox.values import pack

        trace = Trace(exercise.id, (), ())
        for name in exercise.names:
            trace.dispatch(None, name, None)
        batch = Batch(exercise.id, (Case.of(trace.arguments(None, text=""), pack(None)),), ())
        plan = Plan((batch,), (), frozenset([exercise.id]))
        return dataclasses.replace(plan, parts=dict.fromkeys(exercise.parts, plan))

    def still_valid(self, *_: object) -> set[str]:
        """A value depends on where each statement stands, so it is judged each time."""
        return set()

    def places(
        self, submission: Submission, exercise: Exercise
    ) -> list[tuple[Source, list[Statement]]]:
        """The statements under its heading: the gap, and the student's code that the
        answer needs.
        """
        answer, names = submission.answer(exercise.id), exercise.names
        given = given_code(exercise.chapter)
        needed = {item for _, item in answer.reach} if isinstance(answer, Answer) else set()
        found = []
        for source in submission.codebase.mentioning(exercise.id):
            if own := sections(source, exercise.id, submission.chapters):
                below = (source.statements[position] for section in own for position in section)
                typed = (x for x in below if not is_given(source, x, given))
                parts = [x for x in typed if x in needed or x.broken or x.binds & set(names)]
                found.append((source, parts))
        if found or not isinstance(answer, Answer):
            return found
        return [(answer.source, [answer.statement])]

    def blocks(
        self, submission: Submission, exercise: Exercise, source: Source
    ) -> list[list[Statement]]:
        found = []
        for section in sections(source, exercise.id, submission.chapters):
            block = [source.statements[position] for position in section]
            while block and block[-1].role in ("function", "import"):
                block.pop()  # it may be a helper of the next exercise
            found += [block] if block else []
        return found

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        """Only a file with its heading counts: another may have a variable of the same name."""
        return any(item.is_stated for item in submission.spans(exercise.id).values())

    def grade_all(
        self, context: GradingContext, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        from grader.execution.faults import verdict_on_fault
        from grader.execution.other_values import better_values

        verdicts = super().grade_all(context, submission, exercises)
        if isinstance(context.course, Release):
            return {name: _RUNS if x.status == "passed" else x for name, x in verdicts.items()}
        for _, group in itertools.groupby(exercises, lambda item: item.chapter):
            failed = (x for x in group if verdicts[x.id].status in ("failed", "error"))
            read = [x for x in failed if isinstance(submission.answer(x.id), Answer)]
            if plans := {item: context.code_grader.plan(item) for item in read}:
                try:
                    verdicts |= dict(better_values(context.launcher, submission, plans, verdicts))
                except Exception as error:
                    fault = verdict_on_fault(error, own_work=context.own_work)
                    verdicts |= {item.id: fault for item in read}
        waiting = {}
        for item in (x for x in exercises if verdicts[x.id].status == "failed"):
            if not context.own_work and (sources := _failed_sources(submission, item, verdicts)):
                cause = f"Its value is typed in, and may be right for the wrong {listed(sources)}."
                waiting[item.id] = Verdict("review", cause)
        return verdicts | waiting

    def lint(self, exercise: Exercise) -> Iterable[str]:
        yield from super().lint(exercise)
        unfit = {"barred": exercise.barred, "loops": exercise.may_loop is not None}
        for key in (key for key, is_set in unfit.items() if is_set):
            where = exercise.chapter.place(exercise.file, exercise.id, key)
            yield f"{where}: `{key}` holds only for calls. Ask for a function, or take it out."

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.check_strength import faults_of_tests

        yield from self.seed_weaknesses(context, exercise)
        yield from faults_of_tests(context.course, exercise, context.code_grader.plan(exercise))


def _failed_sources(
    submission: Submission, exercise: Exercise, verdicts: dict[str, Verdict]
) -> list[str]:
    """The failed exercises from whose output the student may have copied a typed-in value."""
    answer, chapter = submission.answer(exercise.id), exercise.chapter
    assert isinstance(answer, Answer)
    own = (answer.source.statements[position] for position in answer.span)
    if not any(item.role == "constant" and item.binds & set(exercise.names) for item in own):
        return []
    upload = Upload({"reference.py": chapter.source.encode()})
    solution = Submission(upload, dict.fromkeys(chapter.ids, chapter))
    failed = (x for x in exercise.uses if x in verdicts and verdicts[x].status == "failed")
    return [name for name in failed if solution.calls(exercise.id, name)]
