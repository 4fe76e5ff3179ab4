import re

import nbformat

from grader.course.definitions import definitions_of
from grader.learner.notebooks import chapter_notebooks


def test_a_notebook_holds_the_lesson_and_only_the_chosen_stubs(course):
    notebooks = chapter_notebooks(course.select("entropy,gini,sigmoid"))
    assert list(notebooks) == ["07_logistic/logistic.ipynb", "09_trees/trees.ipynb"]
    notebook = nbformat.reads(notebooks["09_trees/trees.ipynb"], 4)
    nbformat.validate(notebook)
    chapter = course.exercise("entropy").chapter
    shown, lesson = (
        re.split(r"\]\(.*?\)", x.strip()) for x in (notebook.cells[0].source, chapter.lesson)
    )
    assert shown == lesson and "](figures/" not in notebook.cells[0].source
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for name, function in definitions_of(chapter).items():
        is_chosen = name in ("entropy", "gini")
        assert (function.pieces[0] in code) == (f'check("{name}")' in code) == is_chosen
        assert function.bodies[0].text not in code
