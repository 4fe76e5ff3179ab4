"""The one judge: a submission and some exercises go in, a Result comes out.

judge.Judge has each kind of exercise grade its own. pool grades a class, in workers.
"""
