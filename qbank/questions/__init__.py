"""What a question is, and the machinery that holds every family to the same promises."""
