"""A club: what is played at a table now, the history, the ladder and the practice bests."""
