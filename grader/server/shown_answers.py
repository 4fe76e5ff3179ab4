"""An answer as its marker sees it: code, mathematics, text, pictures and the pages of a PDF."""

import base64
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.classroom.gradebook import Gradebook
from grader.course import Course
from grader.kinds.kind import Writing
from grader.reports.examples import Example, example_of
from grader.reports.marking_queue import QueueEntry
from grader.reports.writing import shown_writing
from grader.server.pdf_pages import pages_of
from grader.server.site import PARSING
from grader.submissions import Submission, Upload

_MOST_PDFS = 3


@dataclass(frozen=True)
class ShownPdf:
    path: str
    pictures: list[str]
    """data: URLs."""
    count: int


@dataclass(frozen=True)
class ShownAnswer:
    example: Example
    pdfs: list[ShownPdf]
    labels: dict[str, str]
    """By path, what the page calls each file."""
    kept: int
    """How many of those, from the first, can be downloaded."""

    def relabelled(self, text: str) -> str:
        """A verdict quotes the names of files, which an LMS makes of the student's."""
        for path in sorted(self.labels, key=len, reverse=True):
            text = text.replace(path, self.labels[path])
        return text


def upload_of(book: Gradebook, entry: QueueEntry) -> Upload:
    return book.upload(entry.standing.attempt.upload) if entry.standing.attempt else Upload({})


def file_labels(upload: Upload, hides_names: bool) -> dict[str, str]:
    paths = [*upload.files, *upload.attachments, *upload.others]
    if not hides_names:
        return {path: path for path in paths}
    return {x: f"file-{number}{PurePosixPath(x).suffix}" for number, x in enumerate(paths, 1)}


def shown_answer(
    upload: Upload, course: Course, entry: QueueEntry, *, hides_names: bool, with_pdfs: bool
) -> ShownAnswer:
    with PARSING:
        submission = Submission(upload, course.ids)
        example = example_of(
            submission, course.exercise(entry.line.id), entry.standing.assignment.points
        )
        if entry.line.verdict.status == "review" and not (example.code or example.writing):
            # The judge found no one answer, so it may be in any file.
            files = Writing(files=tuple(submission.documents.offered), is_certain=False)
            example = example._replace(writing=shown_writing(files, upload))
    paths = [file.path for file in example.writing.files] if example.writing and with_pdfs else []
    paths = [x for x in paths if b"%PDF" in upload.attachments.get(x, b"")[:1024]]
    pdfs = [_shown_pdf(path, upload.attachments[path]) for path in paths[:_MOST_PDFS]]
    kept = len(upload.files | upload.attachments)
    return ShownAnswer(example, pdfs, file_labels(upload, hides_names), kept)


def _shown_pdf(path: str, content: bytes) -> ShownPdf:
    pages = pages_of(content)
    pictures = [f"data:image/jpeg;base64,{base64.b64encode(x).decode()}" for x in pages.pictures]
    return ShownPdf(path, pictures, pages.count)
