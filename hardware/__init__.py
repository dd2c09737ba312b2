"""Reads cameras, video files and photos as timestamped frames, and pocket sensors as beams."""
