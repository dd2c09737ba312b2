"""A camera scorekeeper for a real carrom board. What is listed here is the whole public Python API."""

from carromcam.api import Match, analyse
from carromcam.hardware.files import MediaError
from carromcam.scoring.errors import ImpossiblePlayError, NotationError, ScoringError

__all__ = ["ImpossiblePlayError", "Match", "MediaError", "NotationError", "ScoringError", "analyse"]
