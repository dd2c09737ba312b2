"""The three rule sets: what each does differently from the others."""
