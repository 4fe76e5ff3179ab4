"""Plain `pytest` in a workspace, a release or a course.

The plugin has no entry point, so no other project ever loads it. A folder asks for it by name, in
the pytest.ini that `start`, `release`, `new` and `build` write.
"""
