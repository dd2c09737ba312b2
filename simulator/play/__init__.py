"""Playing carrom: the physics of a stroke, the players and their hands, and the film of it."""
