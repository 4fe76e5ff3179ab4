"""Every exercise and lesson of the bundled course fits the page."""

from grader.kinds import kind_of
from grader.kinds.handouts import chapter_files
from grader.submissions import Submission, Upload
from grader.web.lessons import sections
from grader.web.regions import answer_region


def test_each_editor_holds_its_own_stub_and_nothing_else(course):
    texts = chapter_files(course.exercises, solved=False)
    files = {name: text.encode() for name, text in texts.items() if name.endswith(".py")}
    work = Submission(Upload(files), course.ids)
    for exercise in course.exercises:
        assert answer_region(work, course, exercise).entry == kind_of(exercise).form(exercise).blank


def test_a_lesson_places_only_exercises_of_its_chapter(course):
    for chapter in course.chapters:
        for section in sections(chapter.lesson, chapter.lesson_folder):
            assert section.placed <= set(chapter.ids)
            assert "exercises:" not in section.html
