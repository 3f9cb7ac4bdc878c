"""What can be printed, in no particular format: text with maths, blocks and figures."""
