"""The rules of carrom, the match log and its store."""
