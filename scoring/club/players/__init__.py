"""The roster: who the players are, and how a manager renames, merges and removes them."""
