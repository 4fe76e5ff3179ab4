"""Finds hand-ins that are more alike than chance explains, and shows why."""
