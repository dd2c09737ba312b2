"""Where things are in the checkout."""

from pathlib import Path

IMAGES = Path(__file__).parents[1] / "docs" / "images"
