"""What `doctor` runs: the hardware is tried, and what is found is printed."""
