"""Shows a class's standings: in a terminal, as CSV, and as pages that need no network."""
