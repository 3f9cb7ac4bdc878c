"""Tutoring: what to ask next, what to say to an answer, and what a student has done so far."""
