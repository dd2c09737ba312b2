"""From frames to strokes: the board, its pieces, their tracks, and what each stroke did."""
