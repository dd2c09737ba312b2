"""Scores videos and reads photos from files."""
