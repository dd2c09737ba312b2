"""Follows the pieces through the observations: where they rest, and how they get from one place to the next."""
