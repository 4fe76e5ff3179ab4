"""The judge: a submission and some exercises go in, and a Result comes out.

`judge.Judge` hands each exercise to its kind. `pool` grades a class in worker processes.
"""
