"""A camera scorekeeper for a real carrom board."""
