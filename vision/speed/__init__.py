"""Measures how fast the striker left the finger."""
