"""Builds a course as a static site. `browser/` is what runs there, under Pyodide."""
