"""Reads the pocket sensors: turns the serial line of the sketch in `hardware/firmware` into beams."""
