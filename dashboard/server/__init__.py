"""The web server, its event streams, and who may do what."""
