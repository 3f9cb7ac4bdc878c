"""What several families share: layers, activations, losses, windows and their wording."""
