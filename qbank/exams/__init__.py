"""Papers: which questions each student gets, and the record that keeps them."""
