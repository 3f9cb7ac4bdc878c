"""Network maths. One pass computes the values, writes the steps, and can make one named mistake."""
