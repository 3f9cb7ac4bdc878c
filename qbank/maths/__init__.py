"""Arithmetic that writes its own working, and can make one named mistake. It knows no network."""
