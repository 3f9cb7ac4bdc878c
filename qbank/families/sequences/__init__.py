"""Models that read a sequence: recurrent cells and attention."""
