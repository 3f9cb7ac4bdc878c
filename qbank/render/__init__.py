"""Documents as files and terminal text. Nothing here knows a family."""
