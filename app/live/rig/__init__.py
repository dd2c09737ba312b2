"""A table's hardware, and what is remembered of it."""
