from grader.checks import public


def words(rng):
    return "".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz AZ,7"), 12)) + "k"


def texts(rng):
    yield public("lazy dog!", 3)
    yield "", 1
    yield "Zebra", -1
    for _ in range(20):
        yield words(rng), int(rng.integers(-60, 60))


def test_caesar(student):
    student.caesar.check(texts)


def test_find_shift_example(student):
    student.find_shift.check([public("1 ox", "1 ra")])


def test_find_shift(student, reference, rng):
    for shift in range(26):
        plain = words(rng)
        assert student.find_shift(plain, reference.caesar(plain, shift)) == shift
