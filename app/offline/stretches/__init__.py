"""Observes a video on all cores: other processes work ahead, each on a stretch of it."""
