"""A written answer: text, a notebook's Markdown or picture, or a file. A person marks it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from grader.course import Exercise
from grader.kinds.answer_forms import AnswerForm, assigned_text, text_assignment
from grader.kinds.kind import Cell, SolutionWrapper, Writing
from grader.kinds.questions.question import Question, dedented
from grader.results import Verdict
from grader.submissions.documents import readable_text
from grader.submissions.headings import has_heading
from grader.submissions.question_values import UNANSWERED, bindings_of, plain_value
from grader.submissions.sections import QuestionSection, own_markdown
from grader.submissions.uploads import stem_of
from grader.text import some

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.decoding import Prose
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement
    from grader.submissions.submission import Answer

_NO_MODEL = "The course has no model answer."
_INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,([A-Za-z0-9+/=]+)")
"""How Colab keeps a picture that is pasted into a cell."""


class Written(Question):
    is_marked_by_hand = True
    is_typeset = True

    def instructions(self, exercise: Exercise, *, in_notebook: bool) -> list[str]:
        where = "in the next cell" if in_notebook else "between the quotes"
        return [f"Answer {where}, or hand in a file such as `{exercise.id}.pdf`."]

    def gap(self, exercise: Exercise) -> str:
        return f'{exercise.id} = r"""\n\n"""\n'

    def solution_code(self, exercise: Exercise) -> str:
        text = _model(exercise).replace('"""', "'''")
        return f'{exercise.id} = r"""\n{text}\n"""\n'

    def cells(
        self, exercise: Exercise, worth: str, wrap: SolutionWrapper | None = None
    ) -> list[Cell]:
        statement, _ = super().cells(exercise, worth)
        return [statement, ("markdown", _model(exercise) if wrap else UNANSWERED)]

    def secrets(self, exercise: Exercise) -> list[str]:
        return [exercise.spec.get("answer", "")]

    # Finding the answer

    def writing(self, submission: Submission, exercise: Exercise) -> Writing:
        """The whole answer, from every file. A marker can tell a draft from the final text."""
        documents, sections = submission.documents, self.sections(submission, exercise)
        texts = [_text_of(item) for own in self.bindings(submission, exercise) for item in own]
        texts += [cell.text for item in sections for cell in item.answers]
        pictures = [picture for text in texts for picture in _INLINE_PICTURE.findall(text)]
        for item in sections:
            for cell in sorted(item.cells):
                pictures += documents.pictures(item.source.path, cell)
        texts = list(dict.fromkeys(_INLINE_PICTURE.sub("", text) for text in texts))
        stating = {item.source.path for item in sections}
        files = documents.named(exercise.id) + [
            path
            for path in submission.upload.files
            if path.endswith(".ipynb") and stem_of(path) == exercise.id.lower()
            if path not in stating
        ]
        files = [path for path in files if not _is_blank(submission, path)]
        if not (texts or pictures or files):
            return _offered(submission, sections)
        cited = [x for x in documents.offered if any(_name_of(x) in text for text in texts)]
        return Writing(tuple(texts), tuple(dict.fromkeys(pictures)), (*files, *cited))

    def find(self, submission: Submission, exercise: Exercise) -> Answer | Verdict:
        """Always a verdict, since nothing has to run to tell whether there is an answer."""
        if (writing := self.writing(submission, exercise)).is_certain:
            where = f" in {some(writing.files, 5)}" if writing.files and not writing.texts else ""
            return Verdict("answered", f"There is an answer{where}. No program can mark it.")
        if writing.files and not (writing.texts or submission.problems):
            cause = f"It has no answer of its own, so the marker is shown {some(writing.files, 5)}."
            return Verdict("review", f"{cause} A file named {exercise.id} would leave no doubt.")
        verdict = self.absent(submission, exercise)
        if verdict.status == "todo" and writing.texts:
            cause = "No file states the question, so the marker is shown the notebook's Markdown."
            return Verdict("review", f"{cause} A file named {exercise.id} would leave no doubt.")
        return verdict

    def markdown(self, submission: Submission, exercise: Exercise) -> list[tuple[Source, Prose]]:
        sections = self.sections(submission, exercise)
        return [(item.source, cell) for item in sections for cell in item.answers]

    def is_attempt(self, exercise: Exercise, answer: Answer) -> bool:
        return answer.text is not None

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        if bindings_of(submission, exercise.id) and not submission.documents.named(exercise.id):
            return super().has_attempted(submission, exercise)
        return self.writing(submission, exercise).is_certain

    def may_answer(self, submission: Submission, exercise: Exercise) -> bool:
        writing = self.writing(submission, exercise)
        return writing.is_certain or bool(writing.texts or writing.files)

    def version(self, submission: Submission, exercise: Exercise) -> object:
        """Includes each file that the judge cannot read, as a text may say "see my drawing"."""
        writing, upload = self.writing(submission, exercise), submission.upload
        contents = upload.files | upload.attachments
        paths = [*writing.files, *submission.documents.unread, *submission.codebase.unreadable]
        computed = (x for x in bindings_of(submission, exercise.id) if x.text is None)
        is_open = not writing.is_certain and self.absent(submission, exercise).status == "review"
        return (
            frozenset(" ".join(text.split()) for text in writing.texts),
            frozenset("".join(picture.split()) for picture in writing.pictures),
            frozenset(contents.get(path, path) for path in paths),
            tuple(item.reach.version() for item in computed),
            is_open and submission.non_code_version(),
        )

    def grade(self, context: GradingContext, submission: Submission, exercise: Exercise) -> Verdict:
        verdict = self.find(submission, exercise)
        assert isinstance(verdict, Verdict)
        if verdict.status == "answered" and not (context.own_work or exercise.spec.get("released")):
            return Verdict("review", "A written answer waits for its marker.")
        return verdict

    # Display

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        model = [("The model answer", _model(exercise))] if exercise.spec.get("answer") else []
        return [*super().guide(exercise), *model]

    def comparable(self, submission: Submission, exercise: Exercise) -> str | None:
        writing, kept = self.writing(submission, exercise), submission.upload.attachments
        files = (readable_text(path, kept[path]) or "" for path in writing.files if path in kept)
        text = "\n\n".join([*writing.texts, *files]).strip()
        return text if writing.is_certain and text not in ("", _NO_MODEL) else None

    # Answering in a page

    def form(self, exercise: Exercise) -> AnswerForm:
        return AnswerForm("prose", self.common_statement(exercise))

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        return assigned_text(exercise.id, source, statement)

    def entered(self, exercise: Exercise, entry: str) -> str:
        return text_assignment(exercise.id, entry)

    def answer_cell(self, submission: Submission, exercise: Exercise) -> tuple[Source, int] | None:
        for section in self.sections(submission, exercise):
            for cell in [*section.answers, *section.source.code.prose]:
                states = has_heading(cell.text, exercise.id) or cell.text == section.statement
                if cell.cell in section.cells and not states:
                    return section.source, cell.cell
        return None


def _offered(submission: Submission, sections: list[QuestionSection]) -> Writing:
    """Where an answer may be that nothing marks as one."""
    documents, cells = submission.documents, [] if sections else own_markdown(submission)
    texts = [line.text for item in sections for line in item.remarks]
    texts += [cell.text for _, cell in cells]
    pictures = [picture for text in texts for picture in _INLINE_PICTURE.findall(text)]
    pictures += [picture for path, cell in cells for picture in documents.pictures(path, cell.cell)]
    texts = [_INLINE_PICTURE.sub("", text) for text in texts]
    return Writing(tuple(texts), tuple(pictures), tuple(documents.offered), is_certain=False)


def _model(exercise: Exercise) -> str:
    return dedented(exercise.spec.get("answer", "")) or _NO_MODEL


def _text_of(answer: Answer) -> str:
    """The answer's text. Anything but a plain string is shown as it was typed, and never run."""
    text = answer.source.string_value(answer.statement)
    if text is None or plain_value(answer.statement) is None:
        return answer.source.text_of(answer.statement)
    return dedented(text)


def _name_of(path: str) -> str:
    return path.rpartition("/")[2]


def _is_blank(submission: Submission, path: str) -> bool:
    """Whether the file is empty. The work then waits for review, as the upload may have failed."""
    return submission.upload.attachments.get(path) == b""
