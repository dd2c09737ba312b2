"""A club night in every state at once, for the browser tests and the manual's picture."""

from carromcam.dashboard.table import CameraStatus, EquipmentHealth
from carromcam.scoring.log.events import Pause
from tests.dashboard.tables import FIVE, FOUR, ONE, SIX, THREE, TWO

PLAYERS = (ONE, TWO, THREE, FOUR, FIVE, SIX)


def open_table(evening, number):
    """What goes on at it follows from its number."""
    pub = evening.table(f"Table {number}", str(number))
    players = [PLAYERS[(number * 2 + n * (1 + number // 3 % 2)) % 6] for n in range(2)]
    if number % 11 != 6:
        pub.start(*(PLAYERS[:4] if number % 13 == 8 else players), rules="icf" if number % 7 == 0 else "club")
        pub.win_board("A", 1 + number % 5).win_board("B", 1 + number * 2 % 7).play(
            *["white", "-", "black"][: 1 + number % 3]
        )
    if number % 12 == 2:
        pub.play("black doubtful")
    elif number % 6 == 3:
        pub.win_match("B")
    elif number == 16:
        pub.show(health=EquipmentHealth(CameraStatus.LOST))
    elif number == 19:
        with pub.desk.changing():
            pub.desk.match.record(Pause(True))
    elif number == 22:
        pub.client().post("/api/practice", json={"do": "start", "player": FIVE})
    evening.settle()
    if number % 20 == 5:
        evening.cut(pub)
    return pub
