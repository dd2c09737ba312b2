"""What `doctor` runs: the hardware is tried, and its pictures are judged."""
