"""Routes from other tools to the one judge."""
