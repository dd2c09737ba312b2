"""What a person should be told about the picture. Each notice is a sentence with the cure."""

from collections.abc import Iterable

SHOWN_S = 5.0  # After its cause was last seen. Shorter makes a notice blink when its cause comes and goes.
NEWS_SHOWN_S = 30.0  # For something that happened once.
FEWEST_PICTURES_PER_S = 14.0

NO_COLOUR = (
    "The picture has lost its colour, so the queen and the striker are hard to tell from the coins: "
    "add light, and turn off the camera's night mode."
)
TOO_DARK = "The picture is too dark to tell pale coins from the bed, so the score may be wrong: add light."
FEW_PICTURES = (
    f"The camera repeats its frames, and gives under {FEWEST_PICTURES_PER_S:g} new pictures a second, "
    "so fast strokes may be misread: add light."
)
FEW_FRAMES = (
    f"Under {FEWEST_PICTURES_PER_S:g} frames a second are being scored, so strokes may be misread or missed: "
    "add light, and raise the camera's frame rate. At a live table, close other programs too."
)
TURNED = "The picture turned or flipped. Seats and pockets keep the names that they had before."
MIRRORED = "The turn passes clockwise in the picture, so the picture is taken to be mirrored."
NO_STROKE = (
    "Much has moved on the board, but no stroke was found. If there was play, the picture may be too jerky, dark or "
    "small, or not at its true speed: check it with `carromcam doctor`."
)


class Notices:
    """The notices that have been given, and until when each is shown."""

    def __init__(self) -> None:
        self.first_s: dict[str, float] = {}  # Every notice so far, and when it was first given.
        self._until_s: dict[str, float] = {}

    def give(self, notices: Iterable[str], now_s: float, shown_s: float = SHOWN_S) -> None:
        """Show these notices for a while from now. Give them again for as long as their cause lasts."""
        for notice in notices:
            self.first_s.setdefault(notice, now_s)
            self._until_s[notice] = now_s + shown_s

    def standing(self, now_s: float) -> tuple[str, ...]:
        """The notices to show now."""
        return tuple(notice for notice, until_s in self._until_s.items() if now_s < until_s)
