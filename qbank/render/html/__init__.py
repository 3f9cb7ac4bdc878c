"""Blocks, the practice page and the report as HTML."""
