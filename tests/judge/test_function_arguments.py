def test_an_overflow_in_a_checks_function_prints_nothing_of_the_check(mlkata, tmp_path):
    (tmp_path / "work.py").write_text(
        "def gradient_descent(gradient, x0, rate, max_steps, tol):\n"
        "    return gradient(x0 * 0 + 1e308)\n"
    )
    run = mlkata("check", "work.py", "--only", "gradient_descent")
    assert (run.returncode, run.stderr) == (1, "")
