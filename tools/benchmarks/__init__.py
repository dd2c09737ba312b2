"""Measures time and memory. Each benchmark prints Markdown tables for the manual."""
