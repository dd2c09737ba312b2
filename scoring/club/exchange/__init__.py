"""Files that a club shares with other programs: lists of players, and the tournament manager SoL's dumps."""
