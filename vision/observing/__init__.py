"""Turns each frame into an observation, looking only where the picture has changed."""
