"""`carromcam pair`: the pairing code, for a computer with no screen."""

import sys
from typing import Annotated

import typer

from carromcam.cli.options import DataOption
from carromcam.dashboard.server.pairing import CODE_MARGIN_S, FILE_NAME, Pairing, Role, spaced
from carromcam.scoring.errors import StoreError
from carromcam.scoring.storage.store import data_folder
from carromcam.system.terminal import say, warn


def pair(
    data: DataOption = None,
    manager: Annotated[
        bool,
        typer.Option("--manager", help="Print the manager's code, which also opens the set-up and past matches."),
    ] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="Unpair every phone first.")] = False,
) -> None:
    """Print the code that pairs a player's phone with the scoreboard."""
    import segno

    from carromcam.dashboard.server.addresses import pairing_link

    folder = data_folder(data)
    if not (folder / FILE_NAME).is_file():
        raise StoreError(f"No scoreboard has used {folder}: start `carromcam live --lan`, or give its --data here too.")
    pairing = Pairing(folder)
    if revoke:
        pairing.revoke()
        warn("Every phone is unpaired.")
    code, port = pairing.code(Role.MANAGER if manager else Role.PLAYER), pairing.lan_port
    title = "Manager's code" if manager else "Pairing code"
    say(f"{title}: {spaced(code)} (good for at least {CODE_MARGIN_S // 60} minutes)")
    if port is None:
        warn("No phone can reach the scoreboard: turn on phones in Set-up, or start it again with --lan.")
        return
    link = pairing_link(port, code, "set-up" if manager else "control")
    say(f"On the phone, open {link}")
    if sys.stdout.isatty():
        segno.make_qr(link, error="l").terminal(compact="utf" in sys.stdout.encoding.lower())
