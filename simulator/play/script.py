"""What to film."""

from dataclasses import dataclass

from carromcam.scoring.terms import FULL_SET, Coins


@dataclass(frozen=True)
class Script:
    """The choices that make one film. The same script always gives the same film."""

    seed: int
    strokes: tuple[str, ...] = ()  # A hardship, or "", for each stroke.
    set_up: frozenset[str] = frozenset()
    size_px: tuple[int, int] = (854, 480)
    fps: int = 30
    rules: str = "club"
    doubles: bool = False
    skill: float = 0.7  # How often a player means to pocket a coin.
    quality: int = 23  # H.264's CRF.
    preset: str = "veryfast"
    coin_set: Coins = FULL_SET
    boards: int = 0  # Play goes on, past the strokes named, until so many have ended, or the match has.
    habits: frozenset[str] = frozenset()
    drill: str = ""  # Its name, if this is played in place of a game. `strokes` are then its attempts.
    plain: bool = False  # A club's table in good light. Otherwise everything may look like anything.
