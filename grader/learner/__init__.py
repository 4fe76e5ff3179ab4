"""What a learner works with.

`workspace` finds the folder, `starting` makes it, and `notebooks` and `editing` write its files.
`progress` remembers verdicts. `session` checks again what each of the `saves` changes, `loop` adds
the keys, and `terminal` prints. `kernel` is the check in a notebook's cell, of the code that
`namespace` gathers. `project_output` prints projects.
"""
