"""The fork server imports this, so that its workers start warm. It must read no course."""

import gc

import grader.checks.frozen
import grader.checks.hidden
import grader.execution.diagnosis.diagnoser
import grader.server.app  # noqa: F401
from grader import symbolic
from grader.classroom.fingerprints import engine_version
from grader.reports import refresh
from grader.reports.mathematics import mathml

engine_version()  # of the code that is loaded, whatever is installed later
refresh.load_templates()
mathml("x")
symbolic.preload()
gc.freeze()
