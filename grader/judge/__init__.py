"""The one judge: a submission and some exercises go in, a Result comes out.

judge.Judge decides an exercise's verdict. attempt runs its checks on a runtime, which is a
submission in a sandbox. diagnosis and feedback say what went wrong. pool uses all cores.
"""
