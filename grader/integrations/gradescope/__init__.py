"""Gradescope: `autograder` writes the zip that an instructor uploads, and `run` grades from it."""
