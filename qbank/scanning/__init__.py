"""From pictures of answer sheets to answers."""
