import re
from datetime import UTC, datetime, timedelta

from tests.server.people import JSON


def text(page):
    assert page.status_code == 200
    return " ".join(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", page.text).split())


def test_a_team_hands_in_late_on_its_members_slip_days(own_server):
    server, instructor = own_server, own_server.instructor
    ann, bob, cy = map(server.student, ("ann", "bob", "cy"))
    due = f"{datetime.now(UTC) - timedelta(hours=30):%F %R} UTC"
    terms = f'due = "{due}"\nlate_percent_per_day = 25\nteams = true\n'
    path = server.folder / "assignments/hw1.toml"
    course = re.search(r"course = .*\n", path.read_text())[0]
    path.write_text(f"{course}{terms}[points]\nflip = 4\n")
    (server.folder / "class.toml").write_text("slip_days = 1\n")
    instructor.post("/students/roster", {"file": ("r.csv", b"id,team\nann,<i>\nbob,<i>\ncy,<x>\n")})
    assert "Left: 3" in text(instructor.post("/students/slip-days", id="bob", days="2"))
    assert "You have 3 slip days left" in text(bob.get("/"))

    receipt = ann.hand_in("return -x").json()
    assert (receipt["days_late"], receipt["slip_days_left"], receipt["team"]) == (2, 0, "<i>")
    assert bob.hand_in("return -x").json()["receipt"] == receipt["receipt"]
    assert server.grades() == {"ann": "3", "bob": "4", "cy": "missing"}
    seen = text(bob.get("/work/hw1/attempts/1"))
    assert "by ann for the team &lt;i&gt;, 2 days late. Your slip days cover that." in seen
    assert "You have 1 slip day left" in seen
    assert "with bob" in text(ann.get("/work/hw1"))
    assert cy.get("/work/hw1/attempts/1", headers=JSON).status_code == 404

    instructor.post("/class/hw1/student?id=ann", comment="For Ann alone.")
    instructor.post("/class/hw1/state", change="publish")
    assert "For Ann alone." in text(ann.get("/work/hw1/feedback"))
    assert "For Ann" not in (seen := text(bob.get("/work/hw1/feedback")))
    assert "You have 1 slip day left" in seen
    # A teammate's hidden results would tell Ann what to mend.
    instructor.post("/class/hw1/student?id=ann", extension="2099-01-01 12:00")
    assert bob.get("/work/hw1/feedback").status_code == 404

    assert "with cy" in text(instructor.post("/students/team", id="bob", name="hw1", team="X"))
    assert bob.get("/work/hw1/attempts/1", headers=JSON).status_code == 404
    (server.folder / "class.toml").write_text("slip_days = SECRET\n")
    assert "cannot be shown now" in (seen := text(ann.get("/")))
    assert "SECRET" not in seen


def test_a_team_s_folder_is_no_student(own_server, mlkata, write_files):
    home = own_server.folder.parent
    own_server.instructor.set_terms("hw1", teams="yes")
    work = {f"in/{name}/a.py": "def flip(x):\n    return -x\n" for name in ("owls", "zed")}
    write_files(home, work | {"r.csv": "id,team\nann,owls\nbob,owls\n"})
    mlkata("grade", "in", "--assignment", "hw1", "--roster", "r.csv", cwd=home)
    shown = text(own_server.instructor.get("/students"))
    assert "3 students" in shown and re.findall(r"(\w+) +\(not on the roster", shown) == ["zed"]
