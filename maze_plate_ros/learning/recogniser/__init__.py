"""Training the network that recognises the ball, on close-ups that are drawn at random."""
