"""What the three kinds of question have in common."""
