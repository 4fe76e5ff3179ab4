"""Every bundled project, on the solutions and on right answers of another style."""

import io
import re
from pathlib import Path

import pytest
from matplotlib import image

from grader.course import load_course
from grader.course.definitions import definitions_of
from grader.judge.own_work import own_judge
from grader.projects.catalogue import course_projects, find_project
from grader.projects.running import ProjectBlocked, ProjectOutput, run_project
from grader.submissions import Submission, Upload, read_path

ROOT = Path(__file__).parents[2]
PROJECTS = course_projects(load_course())
each_project = pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.name)

# What any right answers find, whatever their ties and random draws: the point of each project.
FINDINGS = {
    "first_classifier": r"Raw columns: 73%.*Standardized columns: 93%",
    "axis_of_spread": r"36.2%.*19.2%",
    "lookalikes": r"hold 55%",
    "sample_sizes": r"145 hypotheses.*160 samples",
    "descent_race": r"descent 0.0572, momentum 0.0555",
    "power_prices": r"cost of 25.33.*gap of 0.000",
    "rucksack": r"best possible is 353",
    "soft_margin": r"Primal 0.69\d, dual 0.69",
    "kernel_machines": r"ridge misses it by 1.27",
    "log_odds": r"15 of 285",
    "settling": r"Stochastic.*9\.23 long",
    "softmax_regions": r"83 of 89 test",
    "tan_and_aode": r"AODE: 13 of 200.*TAN: (9|10) of 200",
    "unmixing": r"round 40: 161 of 178",
    "wet_grass": r"66\.7%.*35\.9%",
    "waves": r"Depth 3: .* 0.195 on new.*Depth 10: .* 0.301 on new",
    "wine_trees": r"best at alpha = 2, with 3 leaves",
    "zigzags": r"CART: 13 leaves.*Oblique: 8 leaves, wrong on 1.6%",
    "forests": r"Random forest: a member is wrong on 1\d\.\d%.* on [5-8]\.\d%",
    "rehearsal": r"with 6\d\.\d% right.*still unseen",
    "residuals": r"Rate 0.3: the test error is least after round 11, at 0.28",
    "trial_run": r"raw: right on 73.3%.*scaled: right on 87.3%.*capstone: right on 9\d",
    "screening": r"miss costs 1,.*miss costs 10,",
    "league": r"the learners differ",
    "prototypes": r"centre with label 0",
    "rents": r"535.*249.*92",
    "separation": r"loss is 0.0",
    "shadows": r"34 of 285.*17 of 285",
    "digit_codes": r"30.5%.*15.0%",
    "rare_tumours": r"41 of 108.*99 of 108",
    "digits_network": r"keep = 1.0, .* 83.3% .*keep = 0.5, .* 85.1%",
    "logic_gates": r"XOR, one neuron: [0-3] of 4.*two layers: 4 of 4",
    "memories": r"3 of 3 damaged.*20 random patterns in 49 units: 0%",
    "parity_machine": r"0 hidden units, .* 50% .*2 hidden units, .* 87%",
    "pretraining": r"Pre-trained: 81%.*Not pre-trained: 77%",
    "prototype_maps": r"0.7 founds 61 .*0.3 founds 23 .*On the map, 86%",
    "ripples": r"centres: 9. .* by 0.05.*units: 6. .* by 0.11",
    "time_lag": r"lag of 2, 100%.*lag of 8, 48%",
    "compression": r"Rank  2: .* 37%.*Rank 16: .* 10%",
    "valleys": r"79 steps and Newton 5.*height 9.83.* gets to [01]\.",
    "overfitting": r"least at degree 5",
    "comparison": r"AUC 0.947.*against texture: t = -\S+ so the gap is more than luck",
    "digits_knn": r"of 300 digits are read rightly: 9\d",
    "matchmaking": r"Raw features: [45]\d of 100.*Scaled features: \d of 100",
    "shrinkage": r"by 0.76.*Ridge gets down to 0.62.*uses 12 .*Lasso gets down to 0.59.*uses 7 ",
    "missing_values": r"missing, 6.0%.*zeros: 18.5%.*a model: 7.0%",
    "cultivars": r"One-vs-one .* 78 of 88.*One-vs-rest .* 78 of 88",
    "watermelons": r"Unpruned: \d+ leaves.*Pre-pruned: [1-4] lea.*Post-pruned: [1-5] lea",
    "rings": r"5 epochs, 80%.*200 epochs, 100%",
    "digits_svm": r"0.5: 60 support vectors.* 8: 1\d support vectors,  \d of 142",
    "spam": r"stops 58 of 68 spam.*stops 2 of 132 wanted",
    "boosting": r"1 stump: .*AUC 0.8.*25 stumps: .*AUC 0.9[6-9]",
}


@pytest.fixture(scope="module")
def judge(course):
    with own_judge(course) as judge:
        yield judge


SECOND = pytest.param("tests/course/second_solutions", marks=pytest.mark.long)


@pytest.fixture(scope="module", params=["solutions", SECOND])
def work(request):
    return Submission(read_path(ROOT / request.param))


@each_project
def test_it_finds_its_result_and_draws(judge, work, project):
    outcome = run_project(judge, project, dict.fromkeys(project.calls, work))
    assert isinstance(outcome, ProjectOutput), outcome
    assert re.search(FINDINGS[project.name], " ".join(outcome.findings)), outcome.findings
    inked = image.imread(io.BytesIO(outcome.png))[..., :3].min(axis=2) < 0.9
    assert inked.mean() > 0.03


def test_an_svd_that_is_right_on_small_matrices_alone_draws_nothing(judge, solution):
    answers = solution("linear_algebra").replace("def svd(", "def exact(")
    answers += "\ndef svd(A):\n    return exact(A.round(1) if len(A) > 50 else A)\n"
    project = find_project(judge.course, "compression")
    work = Submission(Upload({"answers.py": answers.encode()}))
    outcome = run_project(judge, project, dict.fromkeys(project.calls, work))
    assert isinstance(outcome, ProjectBlocked)
    (mark,) = outcome.faults.marks
    assert mark.id == "svd" and "stop too early" in mark.verdict.message


@each_project
def test_the_lesson_ends_with_it_and_names_what_it_calls(project):
    section = project.chapter.lesson.rpartition("\n## Project")[2]
    assert f"`mlkata project {project.name}`" in section
    assert project.calls <= set(re.findall(r"`(\w+)`", section))


@each_project
def test_it_says_where_its_data_is_from(project):
    assert re.search("Data: |synthetic", project.about)


def test_every_chapter_has_one(course):
    assert {project.chapter for project in PROJECTS} == set(course.chapters)


def test_none_holds_a_line_of_an_answer(course):
    paths = [*course.folder.glob("*.py"), *(project.path for project in PROJECTS)]
    lines = {line.strip() for path in paths for line in path.read_text("utf-8").splitlines()}
    answers = {
        line.strip()
        for chapter in course.chapters
        for function in definitions_of(chapter).values()
        for line in function.bodies[0].text.splitlines()
    }
    assert [line for line in lines & answers if len(line) > 12] == []
