"""Losses and learning rules."""
