"""The course in a browser. The page is in `frontend/`, and its bundle in `static/`.

api answers all that the page asks. catalogue and lessons tell of the course. work reads the
workspace, in which slots finds the lines of one answer, and saving writes them. helping, running
and handing_in do the rest. All these load under Pyodide too. server puts the api on a local port.
"""
