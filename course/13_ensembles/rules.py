from grader.checks import expect, require


def is_alpha(got, want, error):
    if error == 0:
        require(got > 5, "For an error of 0, alpha must be a finite value above 5.")
    else:
        expect(got, want, "alpha")
