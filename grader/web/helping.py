"""Progress, hints, solutions and starting again."""

import hashlib

from grader.course.study_order import in_lesson_order, next_to_do
from grader.learner.editing import redrawn, start_again
from grader.learner.solutions import worked_solution
from grader.results import DONE
from grader.submissions import Submission, Upload
from grader.web.catalogue import Json
from grader.web.regions import answer_region
from grader.web.work import OpenWorkspace


def progress(work: OpenWorkspace) -> Json:
    submission, record = work.read(), work.progress()
    statuses = {item.id: record.status(submission, item) for item in work.exercises}
    done = {name for name, status in statuses.items() if status in DONE}
    following = next_to_do(in_lesson_order(work.exercises), done, record.current)
    is_under_way = record.current in statuses and record.current not in done
    return {
        "workspace": hashlib.sha256(bytes(work.root)).hexdigest()[:12],
        "standings": statuses,
        "next": record.current if is_under_way else following and following.id,
    }


def hint(work: OpenWorkspace, id: str) -> Json:
    work.progress().take_hint(work.course.exercise(id))
    return {}


def solution(work: OpenWorkspace, id: str) -> Json:
    exercise = work.course.exercise(id)
    text = worked_solution(work.root, work.course, exercise)
    solved = Submission(Upload({"solution.py": text.encode()}), work.course.ids)
    region = answer_region(solved, work.course, exercise)
    return {"text": region.entry if region else text}


def reset(work: OpenWorkspace, id: str, draw: bool) -> Json:
    exercise = work.course.exercise(id)
    exercise = redrawn(work.root, work.course, exercise) if draw else exercise
    told, copies = start_again(work.root, work.course, exercise)
    told = [f"{id} has fresh numbers."] if draw else told
    told += [f"The file as it was: {path.relative_to(work.root).as_posix()}" for path in copies]
    return {"message": " ".join(told)}
