"""What every page and film calls a side and a player."""

from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names


def side_name(names: Names, side: Side, *, whole: bool = True) -> str:
    """A side's name. One that is not `whole` is cut short, and safe inside a sentence."""
    if not (partners := names.partners(side)):
        return f"Side {side}"
    return " & ".join(partners) if whole else names.side(side)


def player_name(names: Names, number: int, doubles: bool) -> str:
    name = names.player(number)
    if names.players[number : number + 1] not in {(), ("",)}:
        return name
    return f"Player {side_of(number)}{number // 2 + 1}" if doubles else f"Side {name}"
