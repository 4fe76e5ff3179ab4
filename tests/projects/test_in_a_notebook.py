"""A notebook's project cell, in a real kernel."""

import os
from pathlib import Path

import nbclient
import nbformat

from grader.learner.notebooks import chapter_notebooks
from grader.learner.starting import start


def test_only_a_notebook_with_all_the_functions_has_the_cell(course):
    (text,) = chapter_notebooks(course.select("knn_predict")).values()
    assert 'grader.project(\\"digits_knn' in text and 'grader.project(\\"matchmaking' not in text


def test_it_takes_the_chapter_from_the_kernel_and_others_as_saved(tmp_path, course, solution):
    start(tmp_path, course, notebooks=True)
    folder = tmp_path / "13_ensembles"
    cells = nbformat.read(folder / "ensembles.ipynb", 4).cells
    (last,) = (cell.source for cell in cells if 'project("boosting")' in cell.source)
    saved = tmp_path / "04_evaluation" / "evaluation.ipynb"
    answered = nbformat.read(saved, 4)
    answered.cells.insert(-1, nbformat.v4.new_code_cell(solution("evaluation")))
    nbformat.write(answered, saved)

    cells = [nbformat.v4.new_code_cell(text) for text in (last, solution("ensembles"), last)]
    client = nbclient.NotebookClient(nbformat.v4.new_notebook(cells=cells), kernel_name="python3")
    client.execute(
        cwd=str(folder), env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    )
    before, _, after = (cell.outputs for cell in client.nb.cells)
    assert "mend adaboost and adaboost_predict, then" in "".join(item.text for item in before)
    assert "AUC 0.979" in "".join(item.text for item in after[:-1])
    assert "image/png" in after[-1].data
