"""What `live --record` keeps, written and read."""
