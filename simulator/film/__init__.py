"""Films a simulated game, with a camera's and a room's faults."""
