"""A data folder as one zip file, and back. docs/backup.md defines the format."""
