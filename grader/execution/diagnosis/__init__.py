"""Names a student's mistake.

diagnoser weighs three kinds of evidence. results goes by what came back: the course's known
mistakes, the relations that pairing looks for between a result and the right one, and patterns in
the failing cases. The package repairs finds a small edit that mends the code. errors reads what
was raised.
"""
