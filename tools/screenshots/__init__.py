"""Retakes the manual's pictures."""
