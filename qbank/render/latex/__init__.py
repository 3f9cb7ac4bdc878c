"""Documents as LaTeX, and the engine that runs pdflatex."""
