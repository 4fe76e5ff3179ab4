"""An assignment's switches: what it takes from students, and what they and markers may see."""

from grader.classroom.gradebook import Gradebook


def published(book: Gradebook, assignment: str) -> int | None:
    """The id of the last attempt whose hidden results its student may see."""
    return book.get(f"published of {assignment}")


def set_published(book: Gradebook, assignment: str, up_to: int | None) -> None:
    book.set(f"published of {assignment}", up_to)


def newest_attempt(book: Gradebook) -> int:
    return book.one("SELECT coalesce(max(key), 0) FROM attempts")


def unpublished_count(book: Gradebook, assignment: str) -> int:
    query = "SELECT count(*) FROM attempts WHERE assignment = ? AND key > ?"
    return book.one(query, assignment, published(book, assignment) or 0)


def is_closed(book: Gradebook, assignment: str) -> bool:
    return bool(book.get(f"closed of {assignment}"))


def set_closed(book: Gradebook, assignment: str, closed: bool) -> None:
    book.set(f"closed of {assignment}", closed or None)


def hides_names(book: Gradebook, assignment: str) -> bool:
    return bool(book.get(f"hidden names of {assignment}"))


def set_hides_names(book: Gradebook, assignment: str, hides: bool) -> None:
    book.set(f"hidden names of {assignment}", hides or None)


def takes_requests(book: Gradebook, assignment: str) -> bool:
    """Whether students may ask for a regrade, once they see their grades."""
    return not book.get(f"closed requests of {assignment}")


def set_takes_requests(book: Gradebook, assignment: str, takes: bool) -> None:
    book.set(f"closed requests of {assignment}", not takes or None)
