"""Cameras, video files and photos, as timestamped frames and pictures."""
