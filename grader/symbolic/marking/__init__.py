"""From steps to marks.

`problem` loads the exercise. `path` follows the text row by row, with `steps` for each formula and
`rulings` for each link. `assessment` finds the faults and the result, `work` tells whether work is
shown, and `marks` gives the verdict.
"""
