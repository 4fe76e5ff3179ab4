import zipfile

import pytest

from grader.authoring.verify import verify
from grader.classroom.fingerprints import fingerprints
from grader.classroom.packing import packed_course
from grader.course import load_course
from grader.course.data import (
    MAX_BYTES,
    MAX_FILES,
    SMALL_BYTES,
    data_files,
    data_folder,
    shipped_data,
)
from grader.errors import InputError
from grader.integrations.nbgrader.folders import source_data
from grader.learner.starting import start
from grader.learner.workspace import course_at
from grader.submissions.uploads import MAX_ATTACHMENTS
from tests.classroom.with_data import DATA, LARGE, TABLE, released
from tests.hand_ins.packagings import zipped


@pytest.fixture
def folder(small_course, write_files):
    return write_files(small_course, DATA)


def test_start_adds_and_renews_data_but_keeps_what_the_learner_changed(
    folder, tmp_path, write_files
):
    start(home := tmp_path / "home", load_course(folder))
    assert (home / "01_sums/data/table.npz").read_bytes() == TABLE
    assert not (home / "01_sums/hidden").exists()
    (home / "01_sums/data/table.npz").write_text("mine")
    names = [f"01_sums/data/{name}" for name in ("more/words.txt", "new.csv", "table.npz")]
    write_files(folder, dict.fromkeys(names, "newer"))
    assert start(home, load_course(folder)) == [home / name for name in names[:2]]
    assert [(home / name).read_text() for name in names] == ["newer", "newer", "mine"]


def test_a_release_lists_its_data_and_submit_packs_only_what_changed(folder, tmp_path, mlkata):
    (folder / "01_sums/data/large.bin").write_bytes(LARGE)
    done = mlkata("release", "hw1", "--only", "double", "--course", folder)
    assert done.stderr == ""
    assert done.stdout.splitlines()[-3:] == [
        "  01_sums/data/large.bin  1.0 MB",
        "  01_sums/data/more/words.txt  7 B",
        "  01_sums/data/table.npz  12 B",
    ]
    with zipfile.ZipFile(tmp_path / "mlkata-class/releases/hw1.zip") as archive:
        contents = list(map(archive.read, archive.namelist()))
        archive.extractall(tmp_path)
    assert contents.count(LARGE) == 1
    assert not any(b"SECRET" in content for content in contents)

    (tmp_path / "hw1/01_sums/data/table.npz").write_text("mine")
    assert mlkata("submit", cwd=tmp_path / "hw1").returncode == 0
    with zipfile.ZipFile(tmp_path / "hw1-submission.zip") as archive:
        assert [name for name in archive.namelist() if "data" in name] == ["01_sums/data/table.npz"]
    (tmp_path / "hw1/01_sums/data/large.bin").unlink()
    kept = data_files(load_course(tmp_path / "hw1/.assignment").chapters[0])
    assert (kept["table.npz"].read_bytes(), kept["large.bin"].read_bytes()) == (TABLE, LARGE)


def test_data_takes_no_room_from_a_students_files(folder, tmp_path, mlkata, write_files):
    pictures = {f"{i}.png": f"\0{i}" for i in range(2 * MAX_ATTACHMENTS)}
    (folder / "01_sums/data/pictures.zip").write_bytes(zipped(pictures))
    root = released(folder, tmp_path, notebooks=False)
    # With the lesson, the README and two files of settings, these fill the room.
    write_files(root, {f"runs/{i}.csv": "1" for i in range(MAX_ATTACHMENTS - 4)})
    assert mlkata("check", cwd=root).stdout.startswith("todo")
    assert "Left out" not in mlkata("submit", cwd=root).stdout
    with zipfile.ZipFile(tmp_path / "hw1-submission.zip") as archive:
        assert not [name for name in archive.namelist() if "data" in name]
    write_files(root, {"runs/more.csv": "1"})
    assert "Left out: runs/more.csv did not fit" in mlkata("submit", cwd=root).stdout


def test_a_large_file_that_was_changed_before_any_check_is_named(folder, tmp_path, capsys):
    (folder / "01_sums/data/large.bin").write_bytes(LARGE)
    root = released(folder, tmp_path / "home", notebooks=False)
    (root / "01_sums/data/large.bin").write_text("mine")
    assert "large.bin" not in data_files(course_at(root, None)[0].chapters[0])
    assert "01_sums/data/large.bin. Put it back" in capsys.readouterr().err


def test_a_taken_chapter_has_the_data_that_the_course_adds(tmp_path, write_files):
    files = {"course.toml": 'name = "mine"\ntake = ["gini", "sigmoid"]', "trees/data/a.csv": "1"}
    course = load_course(write_files(tmp_path, files))
    assert list(map(data_folder, course.chapters)) == [None, tmp_path / "trees/data"]


@pytest.mark.parametrize("target", ["../hidden/labels.txt", "../hidden", "../../course.toml", "no"])
def test_a_link_that_leads_out_of_data_is_refused(folder, tmp_path, target):
    (folder / "01_sums/data/link").symlink_to(target)
    course = load_course(folder)
    assert list(data_files(course.chapters[0])) == ["more/words.txt", "table.npz"]
    for ship in (
        lambda: start(tmp_path / "home", course),
        lambda: released(folder, tmp_path),
        lambda: packed_course(course),
    ):
        with pytest.raises(InputError, match="data/link:1: .* cannot ship"):
            ship()
    assert not (tmp_path / "home").exists()


def test_data_that_is_itself_a_link_is_refused(small_course, write_files, tmp_path):
    write_files(small_course, {"01_sums/hidden/labels.txt": "1"})
    (small_course / "01_sums/data").symlink_to("hidden")
    assert data_folder(load_course(small_course).chapters[0]) is None
    with pytest.raises(InputError, match="cannot ship"):
        released(small_course, tmp_path)


@pytest.mark.parametrize(
    ("sizes", "excess"), [([MAX_BYTES], "1 B"), ([1] * MAX_FILES, "1 file")], ids=["bytes", "files"]
)
def test_data_ships_up_to_the_limit(small_course, tmp_path, write_files, sizes, excess):
    write_files(small_course, {f"01_sums/data/{i}.bin": bytes(n) for i, n in enumerate(sizes)})
    assert len(shipped_data(load_course(small_course).chapters)) == len(sizes)
    write_files(small_course, {"01_sums/data/more.bin": "1"})
    with pytest.raises(InputError, match=f"0.bin:1: .* {excess} past the limit of 50 MB in 500"):
        released(small_course, tmp_path)


def test_a_notebook_carries_data_up_to_the_limit(small_course, tmp_path, write_files):
    for size, is_carried in ((SMALL_BYTES - 1, True), (SMALL_BYTES, False)):
        write_files(small_course, {"01_sums/data/a.bin": LARGE[:size], "01_sums/data/b.bin": "1"})
        book = (released(small_course, tmp_path) / "01_sums/sums.ipynb").read_text()
        assert (len(book) > SMALL_BYTES) == is_carried
        assert ("upload `01_sums/data/a.bin` from" not in book) == is_carried


def test_verify_finds_a_copy_of_a_hidden_file(folder):
    (folder / "01_sums/data/copy.txt").write_bytes(b"SECRET_LABELS")
    course = load_course(folder)
    fault = next(verify(course, course.select("double")))
    assert fault.startswith(f"{folder}/01_sums/data/copy.txt:1: ")
    assert f"{folder}/01_sums/hidden/labels.txt" in fault


def test_both_folders_reach_a_grader_and_decide_verdicts(folder):
    course = load_course(folder)
    assert {f"course/{x}": data for x, data in DATA.items()}.items() <= packed_course(
        course
    ).items()
    seen = [fingerprints(course, course.select("double"), b"")["double"]]
    for change in (
        lambda: (folder / "01_sums/hidden/labels.txt").write_text("other"),
        lambda: (folder / "01_sums/data/table.npz").rename(folder / "01_sums/data/tables.npz"),
    ):
        change()
        seen.append(fingerprints(course, course.select("double"), b"")["double"])
    assert len(set(seen)) == 3


def test_nbgrader_has_one_data_folder_for_all_chapters(folder, write_files):
    write_files(folder, {"02_more/lesson.md": "", "02_more/data/table.npz": TABLE})
    chapters = load_course(folder).chapters
    assert list(source_data(chapters)) == ["data/more/words.txt", "data/table.npz"]
    write_files(folder, {"02_more/data/table.npz": "other"})
    with pytest.raises(InputError, match="one file in nbgrader"):
        source_data(chapters)
