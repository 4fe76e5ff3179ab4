import json
import time
import zipfile
from datetime import datetime

import pytest

from grader.errors import InputError
from grader.lms.downloads import open_download


@pytest.fixture(params=["zip", "unzipped"])
def read(request, tmp_path, write_files):
    """The download, and {main id: [(hand-in, upload)]}, from a zip or from its folder."""

    def run(files):
        if request.param == "zip":
            with zipfile.ZipFile(path := tmp_path / "submissions.zip", "w") as archive:
                for name, content in files.items():
                    archive.writestr(name, content)
        else:
            path = write_files(tmp_path / "submissions", files)
        with open_download(path, tmp_path / "mlkata-class") as download:
            work = {}
            for item in download.hand_ins:
                work.setdefault(item.person.ids[0].value, []).append((item, download.read(item)))
            return download, work

    return run


def names(work):
    return {
        key: [[*upload.files, *upload.attachments] for _, upload in own]
        for key, own in work.items()
    }


def test_canvas(read):
    download, work = read(
        {
            "onestudent_1001_50001_trees.py": "a",
            "onestudent_1001_50002_utils-1.py": "b",
            "twostudent_LATE_1002_50003_trees-1.ipynb": "c",
            "threestudent_1003_text.html": "d",
            "user_22_1004_50004_trees.py": "e",
            "学生_1005_50005_09_1_trees.py": "f",
            "sixstudent_1006_50006_2026_trees.py": "g",
            "anon_aB3dE_50007_trees.py": "h",
            "stray.py": "i",
        }
    )
    assert (download.system, download.unknown) == ("Canvas", ["stray.py"])
    assert names(work) == {
        "1001": [["trees.py", "utils.py"]],
        "1002": [["trees.ipynb"]],
        "1003": [["text.html"]],
        "1004": [["trees.py"]],
        "1005": [["09_1_trees.py"]],
        "1006": [["2026_trees.py"]],
        "anon_aB3dE": [["trees.py"]],
    }
    assert [key for key, own in work.items() if own[0][0].marked_late] == ["1002"]


def test_moodle_in_its_three_layouts(read):
    download, work = read(
        {
            "Student One_3001_assignsubmission_file/trees.py": "a",
            "Student One_3001_assignsubmission_onlinetext/onlinetext.html": "a",
            "Student Two_3002_assignsubmission_file_/trees.py": "b",
            "Student Three_3003_assignsubmission_file_my_trees.py": "c",
        }
    )
    assert download.system == "Moodle"
    assert names(work) == {
        "Participant 3001": [["trees.py", "onlinetext.html"]],
        "Participant 3002": [["trees.py"]],
        "Participant 3003": [["my_trees.py"]],
    }


def test_blackboard_with_underscores_in_title_and_username(read):
    stem = "Home_work 1_s_001_attempt_2026-03-0{}-21-00-05"
    download, work = read(
        {
            stem.format(2) + ".txt": "Name: Student One (s_001)\r\nAssignment: Home_work 1\r\n",
            stem.format(2) + "_trees.py": "a",
            stem.format(3) + "_trees.py": "b",
            "Home_work 1_s_002_attempt_2026-03-02-21-00-05_trees.py": "c",
        }
    )
    assert download.system == "Blackboard"
    first = ["trees.py", "receipt.txt"]
    assert names(work) == {"s_001": [first, ["trees.py"]], "s_002": [["trees.py"]]}
    assert work["s_001"][1][0].time == datetime(2026, 3, 3, 21, 0, 5)
    assert work["s_001"][1][0].person.name == "Student One"


def test_a_signature_follows_the_content(read):
    def signature(text):
        download, _ = read({"a/deep/x.py": text, "b/x.py": "b"})
        time.sleep(0.06)  # for a tick of the file system's clock
        return download.signature(download.hand_ins[0], "")

    assert signature("one") != signature("two")


def test_a_year_in_plain_names_is_no_canvas_id(read):
    download, work = read({"a_2026_1_hw.py": "a", "b_2026_1_hw.py": "b", "c.d.py.txt": "c"})
    assert (download.system, sorted(work)) == (None, ["a_2026_1_hw", "b_2026_1_hw", "c.d"])


def test_a_zipped_folder_with_a_bad_member_harms_one_student(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        archive.writestr("hw1/student001/trees.py", "a")
        archive.writestr("hw1/student002/../student001/trees.py", "b")
        archive.writestr("hw1/student003/trees.py", "c", zipfile.ZIP_BZIP2)
        archive.writestr("__MACOSX/hw1/._student001", "")
    with open_download(path, tmp_path) as download:
        one, two, three = map(download.read, download.hand_ins)
    assert one.files == {"trees.py": b"a"}
    assert "leads out" in two.problems[0] and "deflate" in three.problems[0]


def test_two_blackboard_assignments_are_not_mixed(read):
    files = {f"HW{n}_s1_attempt_2026-03-02-21-00-05.txt": "Name: One (s1)\n" for n in (1, 2)}
    with pytest.raises(InputError, match="mixes HW1 and HW2"):
        read(files)


def test_a_notebook_comes_without_its_outputs(read):
    cell = {"cell_type": "code", "metadata": {}, "source": ["x = '\u03c3'\n"]}
    notebook = {"metadata": {"kernelspec": {}}, "nbformat": 4, "nbformat_minor": 5}
    full = json.dumps({"cells": [cell | {"outputs": [{"text": "9" * 9999}]}]} | notebook)
    _, work = read({"a/x.ipynb": full, "b/x.ipynb": full[:-9]})
    cleared, damaged = (own[0][1].files["x.ipynb"] for own in work.values())
    assert json.loads(cleared) == {"cells": [cell | {"outputs": []}]} | notebook
    assert damaged.decode() == full[:-9]


@pytest.mark.parametrize(("encoding", "stand_in"), [("utf-8", b"JosXX"), ("cp437", b"JosX")])
def test_a_zip_that_names_no_encoding_gives_the_same_ids(tmp_path, encoding, stand_in):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        archive.writestr(f"{stand_in.decode()}.py", "a")
    path.write_bytes(path.read_bytes().replace(stand_in, "José".encode(encoding)))
    with open_download(path, tmp_path) as download:
        assert download.hand_ins[0].person.ids == (("id", "José"),)


def test_the_limit_on_files_holds_for_a_flat_download(read, monkeypatch):
    monkeypatch.setattr("grader.submissions.uploads.MAX_FILES", 3)
    files = {f"a_1001_{5000 + n}_x.py": str(n) for n in range(3)}
    _, work = read(files | {f"b_1002_{6000 + n}_x{n}.py": "" for n in range(4)})
    assert sorted(work["1001"][0][1].files.values()) == [b"0", b"1", b"2"]
    assert "3 code files" in work["1002"][0][1].problems[0]
