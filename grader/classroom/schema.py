"""The tables of a gradebook, in today's format."""

FORMAT = 2
"""Of the whole class folder."""

# AUTOINCREMENT, so that the number of something that was undone never names something else.
TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, name TEXT NOT NULL,
    status TEXT NOT NULL, owner INTEGER NOT NULL, by_name INTEGER NOT NULL);
CREATE INDEX students_by_id ON students (id);
CREATE INDEX students_by_owner ON students (owner);
CREATE TABLE ids (
    key INTEGER PRIMARY KEY AUTOINCREMENT, namespace TEXT NOT NULL, assignment TEXT NOT NULL,
    value TEXT NOT NULL, student INTEGER NOT NULL);
CREATE TABLE uploads (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE attachments (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE attempts (
    key INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, student INTEGER NOT NULL,
    upload TEXT NOT NULL, arrival TEXT NOT NULL, received TEXT NOT NULL, judged TEXT NOT NULL);
CREATE INDEX attempts_by_student ON attempts (student, assignment);
CREATE TABLE adjustments (
    key INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, student INTEGER NOT NULL,
    exercise TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, made TEXT NOT NULL,
    author TEXT NOT NULL, attempt INTEGER);
CREATE INDEX adjustments_by_student ON adjustments (student, assignment);
CREATE TABLE announced (
    assignment TEXT NOT NULL, student INTEGER NOT NULL, grade TEXT NOT NULL,
    PRIMARY KEY (assignment, student));
CREATE TABLE changes (
    key INTEGER PRIMARY KEY, made TEXT NOT NULL, author TEXT NOT NULL, summary TEXT NOT NULL,
    moves TEXT NOT NULL, is_undone INTEGER NOT NULL);
CREATE TABLE journal (change INTEGER NOT NULL, place TEXT NOT NULL, key NOT NULL, before, after);
CREATE INDEX journal_by_change ON journal (change);
CREATE TABLE draws (
    assignment TEXT NOT NULL, exercise TEXT NOT NULL, name TEXT NOT NULL, student INTEGER,
    made TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (assignment, exercise, name));
CREATE INDEX draws_by_student ON draws (student, assignment);
CREATE TABLE rubric_items (
    key INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, exercise TEXT NOT NULL,
    text TEXT NOT NULL, share REAL NOT NULL);
CREATE TABLE regrade_requests (
    key INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, student INTEGER NOT NULL,
    exercise TEXT NOT NULL, attempt INTEGER, text TEXT NOT NULL, made TEXT NOT NULL,
    reply TEXT NOT NULL, replier TEXT NOT NULL);
CREATE TABLE measurements (
    exercise TEXT NOT NULL, version TEXT NOT NULL, upload TEXT NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (exercise, version, upload));
CREATE TABLE teams (
    key INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, student INTEGER NOT NULL,
    name TEXT NOT NULL);
CREATE INDEX teams_by_assignment ON teams (assignment, student);
CREATE TABLE extra_slip_days (key INTEGER PRIMARY KEY, days INTEGER NOT NULL);
CREATE TABLE staff (key INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, role TEXT NOT NULL);
CREATE TABLE tokens (digest TEXT PRIMARY KEY, student INTEGER, staff INTEGER);
CREATE TABLE hand_ins (attempt INTEGER PRIMARY KEY, public TEXT);
CREATE TABLE unconfirmed (student INTEGER PRIMARY KEY, assignment TEXT, content BLOB)
"""
