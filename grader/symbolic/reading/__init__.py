"""Text to trees: `rows`, `tokens`, the `formulas` among the words, and their `sides`."""
