"""Fits the evidence's models to simulated films."""
