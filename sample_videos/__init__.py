"""Simulated films, each with its truth. `carromcam demo` plays one."""

from pathlib import Path

SAMPLES = Path(__file__).resolve().parent
