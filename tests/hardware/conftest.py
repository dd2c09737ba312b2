import pytest

from tests.waiting import PATIENCE_S


@pytest.fixture(autouse=True)
def patient_devices(monkeypatch):
    """A busy machine must not pass for a silent device. A test of one of these limits sets it again."""
    for limit in (
        "cameras.camera.STALLED_S",
        "cameras.camera.STUCK_S",
        "cameras.camera.STUCK_OPENING_S",
        "cameras.network.OPEN_TIMEOUT_S",
        "cameras.network.READ_TIMEOUT_S",
        "recording.recorder.CLOSING_S",
        "sensors.listener.BOOT_S",
        "sensors.listener.SILENT_S",
    ):
        monkeypatch.setattr(f"carromcam.hardware.{limit}", PATIENCE_S)
