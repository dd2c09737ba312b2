"""The match log, and the score sheet that follows from it."""
