import functools
import http.server
import json
import os
import shutil
import threading
import zipfile

import pytest

from grader.cli import main
from grader.course import load_course
from grader.course.definitions import definitions_of
from grader.errors import InputError
from grader.site import npm, runtime
from grader.site.contents import find_source, site_files
from grader.site.folder import require_replaceable, write_site
from grader.site.missing_packages import missing_packages
from tests.programs import ROOT, forked
from tests.questions.quiz import SECRETS, filled, mlkata


def opened(site):
    """Every file of a site but Pyodide's and the libraries', with mlkata's archive opened."""
    files = {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    found = {x.name: data for x, data in files.items() if site / "python" not in x.parents}
    with zipfile.ZipFile(site / json.loads(found["site.json"])["contents"]) as archive:
        return found | {name: archive.read(name) for name in archive.namelist()}


def test_the_site_of_a_release_holds_nothing_that_the_release_does_not(
    quiz_site, quiz_release, course
):
    files = opened(quiz_site)
    released = {path.read_bytes() for path in quiz_release.rglob("*") if path.is_file()}
    of_the_course = {x for x in files if x.startswith(("own/", "work/"))}
    assert [x for x in of_the_course if files[x] not in released] == ["work/mlkata.toml"]
    assert {name.partition("/")[0] for name in files if "/" in name} == {"grader", "own", "work"}

    pages = b"".join(data for name, data in files.items() if name.startswith("page-")).decode()
    assert [secret for secret in (*SECRETS, "x + x") if secret in pages] == []

    engine = {name: data for name, data in files.items() if name.startswith("grader/")}
    assert all(data == (ROOT / name).read_bytes() for name, data in engine.items())
    assert [name for name in engine if "bundled" in name or "starter" in name] == []
    text = b"".join(engine.values()).decode()
    solved = [x.text for chapter in course.chapters for x in definitions_of(chapter).values()]
    assert [item for item in solved if item in text] == []


def test_an_installed_engine_ships_without_the_bundled_course(
    quiz_release, tmp_path, monkeypatch, write_files
):
    names = ["judge/judge.py", "bundled/reference/trees.py", "authoring/starter/reference/a.py"]
    write_files(tmp_path / "grader", dict.fromkeys(names, "pass\n"))
    monkeypatch.setattr("grader.__file__", str(tmp_path / "grader/__init__.py"))
    files = site_files(find_source(quiz_release, None))
    assert [name for name in files if name.startswith("grader/")] == ["grader/judge/judge.py"]


def test_answers_in_a_releases_folder_stay_out(quiz_release, tmp_path):
    folder = shutil.copytree(quiz_release, tmp_path / "hw1")
    text = (path := folder / "02_quiz/quiz.py").read_text()
    path.write_text(filled(text).replace("\narea =", "\n# It is easy.\narea ="))
    (folder / "01_sums/mine.py").write_text("def double(x):\n    return x + x\n")
    given = site_files(find_source(quiz_release, None))
    assert site_files(find_source(folder / "01_sums", None)) == given
    assert site_files(find_source(tmp_path, folder)) == given


def test_a_release_of_notebooks_keeps_its_draw(quiz, quiz_release, release):
    folder = release(quiz, "sums,quiz", "--course", ".", "--notebooks")
    stubs = site_files(find_source(folder, None))["work/02_quiz/quiz.py"]
    assert stubs == (quiz_release / "02_quiz/quiz.py").read_bytes()


def test_a_whole_course_is_refused_without_the_option(quiz, tmp_path):
    assert "--with-solutions" in mlkata(quiz / "course/01_sums", "site", tmp_path / "s", status=2)
    assert "--with-solutions" in mlkata(tmp_path, "site", "s", "--course", quiz, status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_clone_is_the_bundled_course_until_it_is_changed(tmp_path):
    for name in ("course", "reference"):
        shutil.copytree(ROOT / name, tmp_path / name)
    assert not find_source(tmp_path, None).gives_away_solutions
    with (tmp_path / "course/09_trees/checks.py").open("a") as file:
        file.write("# A hidden case of our own.\n")
    assert find_source(tmp_path, None).gives_away_solutions


def test_a_folder_that_is_no_site_is_left_alone(tmp_path, write_files):
    write_files(tmp_path, {"mine/index.html": "mine", "mine/site.json": "{}"})
    assert "no earlier site" in mlkata(tmp_path, "site", "mine", status=2)
    assert "is a file" in mlkata(tmp_path, "site", "mine/index.html", status=2)
    assert [path.read_text() for path in sorted(tmp_path.glob("mine/*"))] == ["mine", "{}"]


def test_a_first_build_that_is_killed_can_run_again(tmp_path, monkeypatch):
    def killed(path, _):
        path.with_name(f".{path.name}.123").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr("grader.site.folder.write_atomically", killed)
    with pytest.raises(KeyboardInterrupt):
        write_site(tmp_path, {"index.html": b"1"})
    monkeypatch.undo()
    require_replaceable(tmp_path)
    write_site(tmp_path, {"index.html": b"2"})
    assert (tmp_path / "index.html").read_text() == "2"


def test_a_rebuild_removes_only_what_the_last_build_wrote(tmp_path, write_files):
    write_site(site := tmp_path / "site", {"index.html": b"1", "old/solutions.zip": b"1"})
    write_files(tmp_path, {"site/CNAME": "mine", "beside": "mine"})
    with (site / "mlkata-site.txt").open("a") as record:
        record.write("../beside\n")
    write_site(site, {"index.html": b"2"})
    assert {path.name for path in site.iterdir()} == {"CNAME", "index.html", "mlkata-site.txt"}
    assert (tmp_path / "beside").exists()


def test_a_site_inside_a_workspace_is_nobodys_work(bundled_site, tmp_path):
    mlkata(tmp_path, "start", ".")
    shutil.copytree(bundled_site, tmp_path / "site")
    checked = json.loads(mlkata(tmp_path, "check", "--only", "entropy", "--json", status=1))
    assert checked["results"][0]["status"] == "todo"


def test_exercises_that_need_a_lacking_package_are_found(course):
    frames = load_course(ROOT / "examples/dataframes")
    lacking = missing_packages(frames, ["numpy", "pytest"])
    assert lacking.keys() == {
        item.id for item in frames.exercises if item.kind in ("code", "variable")
    }
    assert all("pandas" in packages for packages in lacking.values())
    assert missing_packages(course, ["numpy", "pytest"]) == {}


def test_no_class_is_graded_in_the_inline_mode(tmp_path):
    args = ["grade", ROOT / "examples/class"]
    status, _, errors = forked(main, args, tmp_path, MLKATA_SANDBOX="inline")
    assert status == 2 and "Set it to landlock, sealed or spawned" in errors


@pytest.fixture
def registry(tmp_path):
    """Serves the folder `registry`, as an index of npm's and of pip's."""
    (folder := tmp_path / "registry").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def build_against(url, folder, cache):
    settings = {"npm_config_registry": url, "PIP_INDEX_URL": url, "PIP_CONFIG_FILE": os.devnull}
    settings |= {"PIP_FIND_LINKS": "", "PIP_EXTRA_INDEX_URL": "", "MLKATA_CACHE": str(cache)}
    status, _, errors = forked(main, ["site", "out"], folder, **settings)
    assert (folder / "out").exists() == (status == 0)
    return status, errors


def test_with_a_cache_it_needs_no_registry(www, registry, quiz_release, tmp_path):
    folder = shutil.copytree(quiz_release, tmp_path / "hw1")
    assert build_against(registry, folder, runtime.cache_folder().parent) == (0, "")


def test_a_failed_download_names_the_fix(www, registry, tmp_path, write_files):
    status, errors = build_against(registry, tmp_path, tmp_path / "cache")
    assert status == 2 and "npm_config_registry" in errors and registry in errors

    name = f"pyodide-{runtime.PYODIDE}.tgz"
    write_files(tmp_path, {f"registry/pyodide/-/{name}": "another"})
    status, errors = build_against(registry, tmp_path, tmp_path / "cache")
    assert status == 2 and "hash" in errors

    write_files(tmp_path, {f"cache/site/{name}": (runtime.cache_folder() / name).read_bytes()})
    status, errors = build_against(registry, tmp_path, tmp_path / "cache")
    assert status == 2 and "PIP_INDEX_URL" in errors


def test_with_no_registry_it_says_how_to_name_one(tmp_path, monkeypatch):
    for name in [x for x in os.environ if x.lower().startswith(("npm_config_", "corepack_"))]:
        monkeypatch.delenv(name)
    for name in ("PATH", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="Set npm_config_registry"):
        npm.download("pyodide", runtime.PYODIDE)
