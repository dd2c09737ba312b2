"""The pocket sensors: from the serial line of the sketch in `hardware/pocket_beams` to beams."""
