"""Loads a course from its folder. Nothing here imports numpy, pytest or sympy."""

from grader.course.loading import load_course, load_source_course
from grader.course.model import Chapter, Course, Exercise, Release, SourceCourse

__all__ = [
    "Chapter",
    "Course",
    "Exercise",
    "Release",
    "SourceCourse",
    "load_course",
    "load_source_course",
]
