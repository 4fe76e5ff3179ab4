"""What a learner works with: a workspace, and its verdicts in the terminal."""
