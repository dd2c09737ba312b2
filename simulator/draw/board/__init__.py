"""Draws an empty board: its bed, print, pockets and frame."""
