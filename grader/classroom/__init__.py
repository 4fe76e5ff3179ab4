"""A class: its folder, its gradebook, and the way from hand-ins to grades.

`choosing` finds the assignment that work belongs to, `people` and `enrolment` find whose it is,
`intake` stores it, and `grading` has it judged. `standings` derives every grade from the stored
facts, so no total is ever out of date. `history` undoes a change.
"""
