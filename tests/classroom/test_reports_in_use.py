import json

import pytest


@pytest.mark.parametrize(
    ("blocked", "other"),
    [("grades.csv", "reports/hw1/class.html"), ("reports/hw1/class.html", "grades.csv")],
)
def test_a_report_that_cannot_be_replaced_stops_nothing(
    mlkata, tmp_path, write_files, solution, read_csv, blocked, other
):
    write_files(tmp_path / "hw1", {"ann/a.py": solution("gini"), "bob/a.py": "def gini(y): pass"})
    assert mlkata("release", "hw1", "--only", "gini").returncode == 0
    folder = tmp_path / "mlkata-class"
    (folder / blocked).mkdir(parents=True)  # not even root can put a file in its place
    warning = f"mlkata-class/{blocked} is out of date, as it could not be written. Is a directory."

    graded = mlkata("grade", "hw1")
    assert "ann" in graded.stdout and other in graded.stdout and blocked not in graded.stdout
    before = (folder / other).read_bytes()
    adjusted = mlkata("adjust", "bob", "--score", 0.5)
    assert "0.5" in adjusted.stdout and (folder / other).read_bytes() != before
    as_json = mlkata("grade", "--json")
    assert [row["score"] for row in json.loads(as_json.stdout)["students"]] == [1, 0.5]
    for done in (graded, adjusted, as_json):
        assert done.returncode == 0 and done.stderr.splitlines()[-1].startswith(warning)

    (folder / blocked).rmdir()
    assert mlkata("grade").stderr == ""
    assert read_csv(folder / "grades.csv")["bob"]["hw1"] == "0.5"
    assert (folder / blocked).is_file()
