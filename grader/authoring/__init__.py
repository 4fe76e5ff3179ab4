"""What a course's author runs: building the generated files, and proving the whole."""
