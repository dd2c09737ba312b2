"""What can go wrong while serving. Each text is a sentence that names the cause and the cure.

They are kept apart, so that naming them does not load Flask.
"""

from carromcam.scoring.errors import ScoringError


class PortError(Exception):
    """An error in claiming the scoreboard's port."""


class SetUpError(ScoringError):
    """A camera or its pockets cannot be used as asked."""


class CameraReplacedError(ScoringError):
    """A page sends pictures after another has become the table's camera."""


class WrongCodeError(ScoringError):
    """A pairing code is mistyped, or has run out."""


class TooManyTriesError(ScoringError):
    """Too many wrong pairing codes were tried."""
