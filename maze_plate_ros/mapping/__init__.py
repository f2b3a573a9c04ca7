"""Keeping the board that the graph works on true to the one under the camera."""
