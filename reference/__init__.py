"""Every algorithm of the course, written once, on numpy alone. One module a chapter."""
