"""Measurements of speed, run by `make`. None of this ships."""
