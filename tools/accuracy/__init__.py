"""Measures how often the product is right."""
