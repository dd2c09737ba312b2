import os
from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports

from carromcam.hardware.clock import Clock
from carromcam.hardware.sensors import listener
from carromcam.hardware.sensors.listener import BeamState, Sensors
from carromcam.hardware.sensors.ports import PortFinder
from tests.hardware.peers import PretendArduino
from tests.waiting import wait_until

ARDUINO, CH340, MODEM = 0x2341, 0x1A86, 0x12D1


@pytest.fixture(autouse=True)
def usb(monkeypatch):
    """What the system lists. A pty is never listed by itself."""
    listed = {}
    monkeypatch.setattr(listener, "RETRY_S", 0.02)

    def comports():
        return [
            SimpleNamespace(device=name, description="", vid=vid, pid=1, serial_number=None)
            for name, vid in listed.copy().items()
        ]

    monkeypatch.setattr(list_ports, "comports", comports)
    return listed


def warning(sensors, words):
    return wait_until(lambda: next((each for each in sensors.status.warnings if words in each), None))


def test_drops_and_a_stuck_beam_are_reported():
    clock = Clock()
    with PretendArduino() as arduino, Sensors(arduino.port, clock) as sensors:
        wait_until(lambda: sensors.status.port)
        before_s = clock.now_s()
        arduino.drop(2, blocked_us=7000)
        (beam,) = wait_until(sensors.next_beams)
        assert (beam.number, beam.blocked_s) == (2, 0.007)
        assert before_s - 0.05 < beam.time_s < clock.now_s()
        arduino.stuck = 0b1000
        warning(sensors, "Beam 4 stays blocked")
        assert (sensors.status.counts, sensors.status.states[2:]) == (
            (0, 0, 1, 0),
            (BeamState.CLEAR, BeamState.BLOCKED),
        )
        arduino.drop(0, lost=True)
        warning(sensors, "were lost on the way")
        assert sensors.next_beams() == []


@pytest.mark.parametrize("auto", [True, False], ids=["auto", "named"])
def test_it_is_found_again_under_a_new_name(usb, auto):
    first, second = PretendArduino(), PretendArduino()
    usb[first.port] = CH340
    with Sensors("AUTO" if auto else first.port, Clock()) as sensors:
        with first:
            wait_until(lambda: sensors.status.port == first.port)
            first.drop(1)
            wait_until(sensors.next_beams)
            usb.clear()
        wait_until(lambda: sensors.status.warnings)
        assert set(sensors.status.states) == {BeamState.UNKNOWN}
        with second:
            usb[second.port] = CH340
            wait_until(lambda: sensors.status.port == second.port)
            second.drop(1)
            wait_until(lambda: sensors.status.counts == (0, 2, 0, 0))
            assert sensors.status.warnings == ()


def test_an_arduino_that_falls_silent_is_opened_again(monkeypatch):
    monkeypatch.setattr(listener, "SILENT_S", 0.3)
    with PretendArduino() as arduino, Sensors(arduino.port, Clock()) as sensors:
        wait_until(lambda: sensors.status.port)
        arduino.silent = True
        warning(sensors, "fallen silent")
        arduino.silent = False
        wait_until(lambda: sensors.status.port)


def test_a_port_that_is_not_ours_gets_a_sentence(monkeypatch, tmp_path):
    monkeypatch.setattr(listener, "BOOT_S", 0.3)
    (tmp_path / "file").write_text("hello")
    with PretendArduino() as silent, PretendArduino(version=2) as newer, PretendArduino() as taken:
        silent.silent = True
        troubles = {
            silent.port: "upload the sketch",
            newer.port: "speaks version 2",
            taken.port: "close the program that is using it",
            tmp_path / "missing": "check the Arduino's cable, and the port's name",
            tmp_path / "file": "check the name",
        }
        with serial.Serial(taken.port, exclusive=True):
            for port, words in troubles.items():
                with Sensors(os.fspath(port), Clock()) as sensors:
                    assert os.fspath(port) in warning(sensors, words)


def test_auto_leaves_other_devices_alone(usb):
    usb.update({"modem": MODEM, "printer": CH340, "uno": ARDUINO})
    finder = PortFinder("auto")
    assert finder.worth_trying(0) == ["printer", "uno"]
    finder.stayed_silent("printer", 0)
    finder.answered("uno")
    finder.stayed_silent("uno", 0)
    assert finder.worth_trying(10) == ["uno"]
    assert finder.worth_trying(1000) == ["uno", "printer"]
