"""Plays carrom: the physics of a stroke, and the players with their hands and habits."""
