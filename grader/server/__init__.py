"""The class server: students hand in work, and the staff review it.

`app` puts the routes together, and `access` guards them. The server's own process never judges.
`public` has hand-ins checked on the public cases, `hidden` has them graded when there is time, and
`measuring` fills the leaderboards. All three add jobs to `work_queue`, which runs them in the
processes of `workers`. `client` is `submit --to`.
"""
