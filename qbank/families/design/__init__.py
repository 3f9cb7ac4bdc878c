"""Choosing and sizing a network."""
