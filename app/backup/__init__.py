"""Saves a data folder as one zip file, and restores it. docs/reference/files.md defines the format."""
