import pytest

from grader.cli import main
from tests.programs import forked
from tests.questions.quiz import mlkata


def test_a_sound_course_is_proved(home):
    mlkata(home, "build")
    mlkata(home, "verify", "--strict")
    assert "bits = 0.971" in (home / "solutions/02_quiz/quiz.py").read_text()


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('kind = "number"', 'kind = "numbr"', "toml:3: [bits] has the unknown kind 'numbr'. Did"),
        ("tolerance = 0.001", "", "toml:10: [bits] needs a `tolerance`"),
        ("tolerance = 0.001", "tolerence = 1", "toml:11: [bits]: Object contains unknown field"),
        ("answer = 0.971", "", "toml:2: [bits] needs either `answer` or `generator`"),
        ('answer = "b"', 'answer = "d"', "toml:18: [metric] has the answer 'd'. Give one of its"),
        ('answer = "a"', 'answer = "b"', "toml:19: [metric] needs a wrong option's letter"),
        ("Name a cure.", r"Give \beta.", "toml:36: [why] has a backslash in `statement`"),
        ("answer = 0.673", "answer = 0.9705", "toml:12: [bits] has a mistake, nats, that is taken"),
        (
            "points = 2",
            'hints = ["Near 0.971."]',
            "toml:4: advice: [bits] has its answer in `hints`",
        ),
        ("points = 3", 'hints = ["MODEL: it fits the noise, so prune it."]', "answer to why"),
        ('"rectangle"', '"rectangel"', "toml:30: [area] has the generator rectangel"),
        ("{{width}}", "{{side}}", "py:1: rectangle, the generator of area, has no value for"),
        ("{{width}}", "some", "gives one statement several answers"),
        ("rng.integers", "__import__('numpy').random.randint", "gives another draw on every run"),
        ("width * height", "width / 0", "gives the answer inf"),
    ],
)
def test_a_fault_is_named_with_its_line(home, old, new, told):
    for path in (home / "course/02_quiz").glob("*.*"):
        path.write_text(path.read_text().replace(old, new, 1))
    status, out, errors = forked(main, ["verify", "--only", "quiz"], home)
    assert status in (1, 2)
    assert told in out + errors
