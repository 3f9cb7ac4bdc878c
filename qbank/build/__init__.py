"""Printing into folders, so that nothing is lost or left half written."""
