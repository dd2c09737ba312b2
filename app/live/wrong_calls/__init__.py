"""Keeps the last minutes of the board in memory, so that a stroke which a person corrects can be saved as a file."""
