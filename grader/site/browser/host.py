"""Answers the worker's messages. The page keeps the work, so this interpreter may die any time."""

import base64
import json
import traceback
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, InputError
from grader.learner.editing import add_missing_stubs
from grader.learner.workspace import course_of
from grader.sandbox.inline.watchdog import WATCHDOG
from grader.site.browser.judge import SiteJudge
from grader.site.browser.libraries import LateLibraries
from grader.site.browser.mirror import Edits, Mirror
from grader.web.api import Api

Json = dict[str, Any]


class Host:
    def __init__(self, root: Path, lacking: dict[str, list[str]], libraries: LateLibraries) -> None:
        self._mirror, self._libraries = Mirror(root / "work"), libraries
        self._course, _ = course_of(self._mirror.root)
        self._api = Api(self._mirror.root, lambda x: SiteJudge(x, lacking, libraries.absent))
        self._is_up_to_date = False

    def handle(self, message: str) -> str:
        """Gets `{request, edits, fates}`, and gives `{reply, edits}`."""
        job = json.loads(message)
        WATCHDOG.fates = job["fates"]
        self._mirror.restore(job["edits"])
        try:
            reply = self._reply(job["request"], job["edits"])
        except (InputError, GraderFault) as error:
            reply = {"error": str(error)}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"mlkata failed with {type(error).__name__}. The console has more."}
        if self._libraries.has_failed:
            raise ConnectionError("A library could not be downloaded.")
        return json.dumps({"reply": reply, "edits": self._mirror.edits()})

    def _reply(self, request: Json, edits: Edits) -> Json:
        if request["op"] == "export":
            from grader.site.browser.zips import export_zip

            return {"zip": base64.b64encode(export_zip(self._mirror, self._course)).decode()}
        if request["op"] == "import":
            from grader.site.browser.zips import import_zip

            replaced = import_zip(self._mirror, self._course, base64.b64decode(request["zip"]))
            if not set(replaced) <= set(request["may_replace"]):
                self._mirror.restore(edits)
                return {"would_replace": replaced}
            add_missing_stubs(self._mirror.root, self._course, self._course.exercises)
            return {}
        if not self._is_up_to_date and any(name.endswith(".py") for name in edits):
            # The site may have gained exercises since the last visit.
            add_missing_stubs(self._mirror.root, self._course, self._course.exercises)
        self._is_up_to_date = True
        return self._api.handle(request)
