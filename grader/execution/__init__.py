"""Runs code answers against their checks.

code_grader decides their verdicts. exercise_run puts one exercise's cases to a runtime, which is a
submission in a sandbox, with reference_helpers in place of the student's faulty ones. diagnosis
names the mistake, and feedback puts it into words.
"""
