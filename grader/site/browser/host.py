"""Answers the worker's messages. The page keeps the work, so this interpreter may die any time."""

import base64
import json
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course import Course
from grader.course.pictures import data_url
from grader.errors import GraderFault, InputError
from grader.learner.editing import add_missing_stubs
from grader.learner.workspace import course_of
from grader.sandbox.inline.watchdog import WATCHDOG
from grader.site.browser.libraries import LateLibraries
from grader.site.browser.mirror import Edits, Mirror
from grader.web.api import Api
from grader.web.catalogue import Json

if TYPE_CHECKING:
    from grader.judge.judge import Judge


class Host:
    def __init__(self, root: Path, lacking: dict[str, list[str]], libraries: LateLibraries) -> None:
        self._mirror, self._lacking, self._libraries = Mirror(root / "work"), lacking, libraries
        self._course, _ = course_of(self._mirror.root)
        self._api = Api(self._mirror.root, self._make_judge)
        self._has_all_stubs = False
        self._mirrored: Edits | None = {}

    def handle(self, message: str) -> str:
        """Take `{request, edits, failures}`, and return `{reply, edits}`."""
        job = json.loads(message)
        WATCHDOG.failures = job["failures"]
        if job["edits"] != self._mirrored:
            self._mirror.restore(job["edits"])
        self._mirrored = None  # what a request leaves if it fails is not kept
        try:
            reply = self._reply(job["request"], job["edits"])
            edits = self._mirrored = self._mirror.edits()
        except (InputError, GraderFault) as error:
            reply, edits = {"error": str(error)}, job["edits"]
        except Exception as error:
            traceback.print_exc()
            told = f"mlkata failed with {type(error).__name__}. The browser's console has more."
            reply, edits = {"error": told}, job["edits"]
        if self._libraries.has_failed:
            raise ConnectionError("A library could not be downloaded.")
        return json.dumps({"reply": reply, "edits": edits})

    def _reply(self, request: Json, edits: Edits) -> Json:
        if edits and not self._has_all_stubs:
            # The site may have gained exercises since the last visit.
            course = self._course
            self._has_all_stubs = not add_missing_stubs(self._mirror.root, course, course.exercises)
        if request["op"] not in ("export", "import"):
            return self._api.handle(request)
        from grader.site.browser.zips import export_zip, import_zip

        if request["op"] == "export":
            return {"url": data_url("application/zip", export_zip(self._mirror, self._course))}
        replaced = import_zip(self._mirror, self._course, base64.b64decode(request["zip"]))
        if set(replaced) <= set(request["may_replace"]):
            return {}
        self._mirror.restore(edits)
        return {"would_replace": replaced}

    def _make_judge(self, course: Course) -> "Judge":
        from grader.site.browser.judge import SiteJudge  # not before it is needed: it loads numpy

        return SiteJudge(course, self._lacking, self._libraries.absent)
