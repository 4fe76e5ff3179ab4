import html
import io
import re
import zipfile

from grader.classroom.bundles import zipped

RIGHT = b"def flip(x):\n    return -x\n"


def test_marks_are_saved_whole_or_not_at_all_and_an_old_page_undoes_nothing(server):
    person = server.student("../a?b=1&c")
    person.hand_in("return x")
    server.wait_for_grading()
    links = re.findall(r'href="([^"]+student\?id=[^"]+)', server.instructor.get("/class/hw1").text)
    (path,) = {html.unescape(link) for link in links if "id=..%2Fa" in link}
    refused = server.instructor.post(path, **{"score.flip": "9", "comment": "TYPED"})
    assert refused.status_code == 400
    assert "from 0 to 4" in refused.text and ">TYPED</textarea>" in refused.text
    assert "TYPED" not in server.instructor.get(path).text

    server.instructor.post(path, **{"score.flip": "2.5"})
    saved = server.instructor.post(path, **{"score.flip": "", "comment": "TYPED"})
    assert "2.5 of 4" in saved.text and "TYPED" in saved.text
    assert server.grades()[person.id] == "2.5"
    cleared = server.instructor.post(path, **{"score.flip": "", "was score.flip": "2.5"})
    assert "<b>0 of 4" in cleared.text


def test_an_lms_download_is_graded_reviewed_and_exported(own_server):
    teacher = own_server.instructor
    sheet = (
        "Student,ID,SIS User ID,SIS Login ID,Section,quiz (77)\n"
        '    Points Possible,,,,,4\n"One, Student",101,,s1,A,\n"Two, Student",102,,s2,A,\n'
    )
    assert (
        "2 students" in teacher.post("/students/roster", {"file": ("a.csv", sheet.encode())}).text
    )
    download = zipped([("onestudent_101_9001_a.py", RIGHT), ("twostudent_102_9002_a.pdf", b"%PDF")])
    reply = teacher.post("/downloads", {"file": ("../submissions.zip", download)}, name="quiz")
    assert "2 hand-ins from a Canvas download, 2 new" in reply.text
    assert sorted(own_server.grades("quiz").values()) == ["4", "pending"]
    assert "a.pdf is no .py file" in teacher.get("/class/quiz/review").text
    assert own_server.student().get("/work/quiz").status_code == 404

    def exported(files=None, **fields):
        text = teacher.post("/class/quiz/exports", files, **fields).text
        return text, teacher.get(re.search(r'href="([^"]+)">Download', text)[1]).content

    told, filled = exported({"file": ("sheet.csv", sheet.encode())}, kind="sheet")
    assert "Pending review, so left as they were" in told
    assert re.fullmatch(re.escape(sheet).replace("s1,A,", r"s1,A,4(\.0+)?"), filled.decode())
    assert len(zipfile.ZipFile(io.BytesIO(exported(kind="feedback")[1])).namelist()) >= 2
    assert teacher.get("/class/quiz/exports/..%2F..%2F..%2Fgradebook.sqlite").status_code == 404

    refused = teacher.post("/downloads", {"file": ("cut.zip", download[:50])}, name="quiz")
    assert refused.status_code == 400 and ">cut.zip is no folder and no whole zip" in refused.text


def test_a_port_in_use_is_named_and_the_running_server_keeps_its_link(server, mlkata):
    done = mlkata("serve", "--port", server.address.rpartition(":")[2], cwd=server.home)
    assert done.returncode == 2 and "already in use" in done.stderr
    assert server.instructor.get("/students").status_code == 200


def test_it_does_not_serve_without_a_sandbox(mlkata):
    done = mlkata("serve", "--port", 0, env={"MLKATA_SANDBOX": "spawned"})
    assert done.returncode == 2 and "cannot be confined" in done.stderr
