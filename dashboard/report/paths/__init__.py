"""What the report makes of the paths that the camera saw: whole trails, each player's maps, and highlights."""
