"""`carromcam doctor`: check a table's set-up."""

from typing import Annotated

import typer

from carromcam.cli.options import CameraOption, DataOption, SensorsOption
from carromcam.system.process import use_one_thread


def doctor(
    camera: CameraOption = None,
    sensors: SensorsOption = None,
    data: DataOption = None,
    wait: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=3600, help="How long to wait for a coin through each pocket.")
    ] = 60,
) -> None:
    """Check the camera, the view, the light and the sensors."""
    use_one_thread()
    from carromcam.doctor.hardware_checks import examine
    from carromcam.scoring.storage.store import data_folder

    if not examine(data_folder(data), camera, sensors, wait):
        raise typer.Exit(1)
