"""What commands need of the computer: the terminal, processes, locks and safe writing to disk."""
