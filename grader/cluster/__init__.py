"""Grading on a Dask cluster.

`client` sends batches of work from the instructor's machine. On a Dask worker, `plugin` holds the
course for one run, and passes each job to a process of `judging`. `compatibility` says which
workers may take part.
"""
