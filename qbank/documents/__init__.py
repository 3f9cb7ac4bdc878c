"""Papers laid out as documents: format-neutral blocks, with all the wording around the questions."""
