"""Networks that learn without gradients: associative memories and competitive layers."""
