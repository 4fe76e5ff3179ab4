"""Runs code answers against their checks.

From the top: `code_grader` decides the verdicts, and retries with `reference_helpers` what failed
over a faulty helper. `task_runner` runs each exercise or part once. `exercise_run` sends its cases
to a `runtime`, which is a submission loaded in a sandbox. `diagnosis` names the mistake, and
`feedback` words it. `resubmission` tells which earlier verdicts still hold.
"""
