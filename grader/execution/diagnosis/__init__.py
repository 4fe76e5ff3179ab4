"""Names a student's mistake from the results alone.

diagnoser tries, from the surest down: the course's known mistakes, the relations that pairing
looks for between a result and the right one, and patterns in the failing cases.
"""
