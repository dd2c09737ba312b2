"""Every round of a drill that has been played. The club's log has each as it stood after each attempt."""

from pydantic import TypeAdapter

from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.storage.club_log import ClubLog

_TOPIC, _ROUND = "drill/", TypeAdapter(DrillRound)


class DrillRounds:
    """A store's rounds of drills. Use it from one thread at a time."""

    def __init__(self, log: ClubLog) -> None:
        self._log = log
        self._rounds = {
            it.id: it for it in (_ROUND.validate_json(log.changes(topic)[-1]) for topic in log.topics(_TOPIC))
        }

    def all(self) -> list[DrillRound]:
        return list(self._rounds.values())

    def get(self, round_id: str) -> DrillRound | None:
        return self._rounds.get(round_id)

    def keep(self, played: DrillRound) -> None:
        if played != self.get(played.id):
            self._log.add(_TOPIC + played.id, [_ROUND.dump_json(played).decode()])
            self._rounds[played.id] = played
