"""sympy's part: it decides what the points cannot, and is a second opinion for authors."""
