"""Finds the board in a picture, measures it, and keeps its pose."""
