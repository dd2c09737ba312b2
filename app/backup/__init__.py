"""A data folder as one zip file, and back. docs/reference/files.md defines the format."""
