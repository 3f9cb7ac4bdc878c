"""Marking: reading what a student typed, and saying whether it is right or which mistake gives it."""
