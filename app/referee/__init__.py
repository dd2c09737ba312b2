"""Decides the strokes: the likeliest account of all the episodes under the rules, entered in the match log."""
