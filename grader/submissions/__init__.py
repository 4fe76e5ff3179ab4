"""Reads what students hand in, without running any of it."""

from grader.submissions.submission import Submission
from grader.submissions.uploads import Upload, read_files, read_path

__all__ = ["Submission", "Upload", "read_files", "read_path"]
