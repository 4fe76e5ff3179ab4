"""What runs in the sandboxed process. It never loads a course, a check or a secret."""
