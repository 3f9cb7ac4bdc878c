"""Moodle's and Canvas's files."""
