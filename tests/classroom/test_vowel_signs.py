"""The vowel signs of Hindi and Thai are part of a word, though `\\w` does not match them."""

import pytest

from grader.course import load_course
from grader.errors import InputError
from grader.lms.people import letters, name_key
from grader.lms.tables import heading
from grader.reports.similarity.features import FeatureType, of_words
from grader.submissions import Submission, read_files
from grader.submissions.released_cells import Label, labels_in
from grader.text import with_only
from tests.term import RIGHT

PAIRS = [("रमा", "रूमी"), ("มานี", "มานะ"), ("สุดา", "สีดา")]


@pytest.mark.parametrize("key", [name_key, letters, heading])
@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_words_that_differ_in_a_vowel_are_two(key, one, other):
    assert (key(one), key(other)) == (one, other)


def test_a_name_does_not_take_the_work_of_one_with_other_vowels(term):
    term.release()
    term.roster("id,name\nrama,रमा\nmani,มานี\n")
    folders = ["रूमी_1_assignsubmission_file_", "มานี_2_assignsubmission_file_"]
    term.grade({f"{folder}/a.py": RIGHT for folder in folders})
    assert term.grades() == {"rama": "missing", "mani": "1", "रूमी": "1"}


def test_an_assignment_and_a_file_keep_their_names(term):
    term.release(name := "गृहकार्य दो")
    assert (term.folder / "releases" / f"{name}.zip").exists()
    assert labels_in(f"check()  {(label := Label(name, '0' * 12))}") == [label]
    assert with_only("การบ้าน/หนึ่ง.csv", ".", "_") == "การบ้าน_หนึ่ง.csv"
    with pytest.raises(InputError, match="cannot name a file"):
        term.release("दो/तीन")


def test_an_exercise_keeps_its_name(tmp_path, write_files):
    files = {
        "course.toml": 'name = "toy"\nreference = "reference"\n',
        "one/lesson.md": "# One\n",
        "reference/one.py": 'def दुगुना(n):\n    """Return 2 n."""\n    return 2 * n\n',
    }
    assert list(load_course(write_files(tmp_path, files)).ids) == ["दुगुना"]
    broken = Submission(read_files([("a.py", "def दुगुना（n):\n    return n\n".encode())]))
    assert broken.codebase.source("a.py").statements[0].binds == {"दुगुना"}


def test_texts_are_compared_by_whole_words():
    assert (FeatureType.FILES, "रमा") in of_words("रमा, रूमी", FeatureType.FILES)
