"""Names a student's mistake.

`diagnoser` tries three sources in turn. `results` looks at what the answer returned: it compares
that with the course's `known_mistakes`, looks for one of the `relations` to the right result, and
for `patterns` in the failing cases. `execution.repairs` finds a small edit that fixes the code.
`errors` explains the exception.
"""
