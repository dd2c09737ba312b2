"""What commands need from the operating system: the terminal, processes, locks and safe writing to disk."""
