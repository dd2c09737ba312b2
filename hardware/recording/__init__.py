"""Writes and reads what `live --record` keeps."""
