"""Runs code answers against their checks.

code_grader decides their verdicts, and tries again with reference_helpers what has failed over a
faulty helper. task_runner runs each exercise or part as it stands: exercise_run puts its cases to a
runtime, which is a submission in a sandbox. diagnosis names the mistake, and feedback words it.
"""
