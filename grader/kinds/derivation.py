"""A derivation: lines of mathematics in a string, judged by `grader.symbolic`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING

from grader import symbolic
from grader.course import Chapter, Course, Exercise
from grader.course.findings import Advice
from grader.course.modules import import_reference
from grader.errors import InputError, explain
from grader.kinds.answer_forms import AnswerForm, assigned_text, text_assignment
from grader.kinds.comments import as_comment, paragraphs
from grader.kinds.kind import IndependentKind, PublicPart, SolutionWrapper, unwrapped
from grader.results import Verdict
from grader.text import as_markdown

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement
    from grader.submissions.submission import Answer
    from grader.symbolic.typesetting import TypesetRow


class Derivation(IndependentKind):
    is_typeset = True

    def stub(self, exercise: Exercise) -> str:
        return _with_lines(exercise, "\n")

    def solution(self, exercise: Exercise, wrap: SolutionWrapper = unwrapped) -> str:
        (chain,) = self.secrets(exercise)
        return _with_lines(exercise, wrap(textwrap.dedent(chain).strip() + "\n", ""))

    def secrets(self, exercise: Exercise) -> list[str]:
        return [str(exercise.spec.get("solution", ""))]

    def public_part(self, context: GradingContext, exercise: Exercise) -> PublicPart:
        return PublicPart(symbolic.public_part(exercise.spec) | {"points": exercise.points}, {})

    def is_definition(self, statement: Statement) -> bool:
        return statement.role in ("function", "stub", "broken", "constant")

    def preload(self) -> None:
        symbolic.preload()

    def prepare(self, context: GradingContext, exercise: Exercise) -> None:
        symbolic.preload(proofs=context.own_work)
        symbolic.judge_derivation(exercise.spec, "0")

    def grade(self, context: GradingContext, submission: Submission, exercise: Exercise) -> Verdict:
        if isinstance(answer := self.find(submission, exercise), Verdict):
            return answer
        if (text := answer.text) is None:
            place = answer.source.quote(answer.statement.line)
            advice = 'Write the derivation as one plain string, r"""...""".'
            return Verdict("error", f"{advice}\n{place}")
        return symbolic.judge_derivation(exercise.spec, text, own_work=context.own_work)

    def still_valid(
        self,
        context: GradingContext,
        submission: Submission,
        earlier: Submission,
        verdicts: Mapping[str, Verdict],
        exercises: Sequence[Exercise],
    ) -> set[str]:
        def text(work: Submission, exercise: Exercise) -> str | None:
            answer = self.find(work, exercise)
            return None if isinstance(answer, Verdict) else answer.text

        # A review may come of a proof that ran out of time.
        marked = {name for name, item in verdicts.items() if item.status in ("passed", "failed")}
        texts = {x.id: (text(submission, x), text(earlier, x)) for x in exercises if x.id in marked}
        return {name for name, (now, before) in texts.items() if now and now == before}

    def faults(self, context: GradingContext, exercise: Exercise) -> Iterator[str]:
        needs_reference = "reference" in exercise.spec and exercise.chapter.reference
        reference = (
            _functions_in_time(context.course, exercise.chapter) if needs_reference else None
        )
        for fault in symbolic.verify_derivation(exercise.spec, reference):
            yield f"{exercise.place}: [{exercise.id}] {fault}"

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterator[str]:
        for clash in symbolic.name_clashes(exercise.spec):
            yield Advice(f"{exercise.place}: [{exercise.id}] {clash}")

    def formula(self, exercise: Exercise, answer: Answer) -> str:
        return symbolic.typeset(exercise.spec, answer.text or "")

    def rows(self, exercise: Exercise, answer: Answer) -> list[TypesetRow]:
        return symbolic.typeset_rows(exercise.spec, answer.text) if answer.text else []

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        statement = [*paragraphs(str(exercise.spec.get("statement", ""))), _declaration(exercise)]
        solution = str(exercise.spec.get("solution", "")).strip()
        return [("The question", "\n\n".join(statement)), ("The worked solution", solution)]

    def form(self, exercise: Exercise) -> AnswerForm:
        statement = "\n\n".join(paragraphs(str(exercise.spec.get("statement", ""))))
        facts, symbols = _declaration(exercise), symbolic.palette(exercise.spec)
        return AnswerForm("mathematics", as_markdown(statement), facts, symbols=symbols)

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        return assigned_text(exercise.id, source, statement)

    def entered(self, exercise: Exercise, entry: str) -> str:
        return text_assignment(exercise.id, entry)

    def preview(self, exercise: Exercise, entry: str) -> list[TypesetRow]:
        return symbolic.typeset_rows(exercise.spec, entry.strip() or symbolic.start(exercise.spec))


def _with_lines(exercise: Exercise, lines: str) -> str:
    statement = paragraphs(str(exercise.spec.get("statement", "")))
    comment = "".join(as_comment([x]) for x in (*statement, *_declaration(exercise).splitlines()))
    return f'{comment}{exercise.id} = r"""\n{lines}"""\n'


def _declaration(exercise: Exercise) -> str:
    try:
        return symbolic.describe(exercise.spec)
    except (InputError, ValueError, TypeError, AttributeError) as error:
        fix = "Give it `start`, `symbols` and `form` as docs/authoring-derivations.md shows"
        cause = error if isinstance(error, InputError) else f"cannot be put to students. {fix}"
        raise InputError(f"{exercise.place}: [{exercise.id}] {cause}.") from None


def _functions_in_time(course: Course, chapter: Chapter) -> SimpleNamespace:
    from grader.checks.time_limit import with_time_limit

    try:
        names = vars(with_time_limit(import_reference, course, chapter))
    except (Exception, SystemExit) as error:
        cause = f"the file cannot be imported. {explain(error)}. Mend it."
        raise InputError(f"{chapter.reference}:1: {cause}") from None
    functions = {name: item for name, item in names.items() if callable(item)}
    return SimpleNamespace(
        **{name: partial(with_time_limit, item) for name, item in functions.items()}
    )
