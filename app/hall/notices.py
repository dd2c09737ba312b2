"""What a hall has to report, on its wall and its terminal, without a flood of either."""

from carromcam.system.terminal import warn

LIFE_S = 60.0
MOST = 5


class HallNotices:
    """The notices on a hall's wall. Each is printed once while it stands. Beyond `MOST`, one stands for the rest."""

    def __init__(self) -> None:
        self._until_s: dict[str, float] = {}

    def add(self, sentence: str, now_s: float) -> None:
        if sentence not in self.standing(now_s):
            if len(self._until_s) >= MOST:
                sentence = "More has gone wrong than can be listed."
            if sentence not in self._until_s:
                warn(sentence)
        self._until_s[sentence] = now_s + LIFE_S

    def standing(self, now_s: float) -> list[str]:
        self._until_s = {sentence: until_s for sentence, until_s in self._until_s.items() if now_s < until_s}
        return list(self._until_s)
