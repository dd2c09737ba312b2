"""Names, rulings and whole games as text."""
