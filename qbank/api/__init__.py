"""What each command does, as Python functions. `qbank` itself exports the documented ones."""
