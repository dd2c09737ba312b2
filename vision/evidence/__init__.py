"""Turns tracks into episodes, each with fitted chances of what happened in it. Nothing here decides."""
