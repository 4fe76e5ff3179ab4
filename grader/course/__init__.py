"""Loads a course from its folder. Nothing here imports numpy, pytest or sympy."""

from grader.course.loading import load_course
from grader.course.model import Chapter, Course, Exercise

__all__ = ["Chapter", "Course", "Exercise", "load_course"]
