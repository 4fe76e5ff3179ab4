"""The course in a browser. The page is in `frontend/`, and its bundle in `static/`.

api answers all that the page asks: from catalogue and lessons if that is about the course, and from
work if it is about the learner. slots finds and replaces one answer in a file. These load under
Pyodide too. server puts the api on a local port.
"""
