"""Blocks and drills as plain text."""
