"""What every package uses: errors, limits, exact numbers, users' files and workers."""
