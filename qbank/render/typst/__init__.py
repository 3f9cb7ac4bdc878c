"""Documents as Typst, and the embedded engine that compiles it."""
