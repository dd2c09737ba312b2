"""The SQLite stores of a table and of a hall."""
