"""Tokens to trees. `parser` puts the parts together, and each part knows only `base`."""
