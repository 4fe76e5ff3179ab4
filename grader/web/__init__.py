"""The course in a browser. The page is in `frontend/`, and its bundle in `static/`.

`api` answers all that the page asks. `catalogue` and `lessons` describe the course. `work` reads
the workspace, `regions` finds the lines of one answer there, and `saving` writes them. `helping`,
`running` and `handing_in` serve the other requests. All these load under Pyodide too. `server` puts
the API on a local port.
"""
