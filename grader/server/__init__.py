"""The class server: students hand in work, and instructors review it.

app holds the routes of student, instructor and people together, and access guards them. The
server's own process never judges: public has hand-ins checked on the public cases, hidden has them
graded when there is time, and both do so in the processes of workers. client is `submit --to`.
"""
