"""Runs students' code in another, confined process, and brings back plain data.

`inside/` is what runs in that process. `values` and `protocol` are shared by both sides.
"""
