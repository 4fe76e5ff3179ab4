"""What a learner works with.

workspace finds and makes the folder, with notebooks and editing to write its files. progress
remembers verdicts. session checks again at each of the saves; loop adds keys; terminal prints.
kernel is the check in a notebook's cell, of the code that namespace gathers. findings
prints projects.
"""
