"""Projects: a chapter's scripts that put the learner's own functions to work, and draw."""
