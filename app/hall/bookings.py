"""Carries a hall's tournament matches to its tables: the hall's end, and the table's."""

import time
from collections.abc import Mapping

from carromcam.hall.link import Line
from carromcam.hall.messages import BookingMessage, MessageError, ViewMessage, checked_set_up, encode
from carromcam.hall.topics import topic_of
from carromcam.scoring.club.booking import Booking
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.director import Director, TableUse
from carromcam.scoring.errors import ScoringError
from carromcam.scoring.log.codec import action_from_json, action_to_json
from carromcam.scoring.log.events import SetUp

REPEAT_S = 5.0
LAPSE_S = 60.0  # A table that hears no more of a booking keeps its match, but may be used for others again.


class BookingSender:
    """A hall's end. A booking is said again and again, so a table that restarts or was offline misses nothing."""

    def __init__(self, director: Director) -> None:
        self._director = director
        self._said: dict[str, tuple[str, Booking | None, float]] = {}  # By table's key: to which run, what and when.

    def send(self, line: Line, online: Mapping[str, ViewMessage], now_s: float) -> None:
        """Give out the tables that are online, by key."""
        uses = [TableUse(view.name, view.is_free, tuple(view.playing)) for view in online.values()]
        with self._director.club.lock:
            self._director.club.catch_up()
            bookings = self._director.follow(uses)
        for key, view in online.items():
            booking, (run, said, said_s) = bookings.get(view.name), self._said.get(key, ("", None, 0.0))
            is_news = (run, said) != (view.run, booking) or now_s - said_s >= REPEAT_S
            if is_news and (booking or view.is_booked_by_hall or said):
                self._said[key] = view.run, booking, now_s
                line.send(topic_of(key, "booking"), encode({"run": view.run} | _fields(booking)))


def _fields(booking: Booking | None) -> dict[str, object]:
    if booking is None:
        return {"set_up": None}
    left_s = booking.ends_s and booking.ends_s - time.time()  # The table's clock need not agree with the hall's.
    return {"set_up": action_to_json(booking.set_up), "heading": booking.heading, "left_s": left_s}


class BookingTaker:
    """A table's end. It leaves alone any booking that the table has from its own computer."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._ticket, self._heard_s = desk, "", 0.0

    @property
    def has_booking(self) -> bool:
        return bool(self._desk.booking and self._desk.booking.ticket == self._ticket)

    def take(self, message: BookingMessage, now_s: float) -> None:
        booking, desk = _booking(message), self._desk
        with desk.changing():
            if self.has_booking and not (booking and booking.ticket == self._ticket):
                desk.cancel_booking(self._ticket)
            if booking and (self.has_booking or not desk.booking):
                had_s = desk.booking.ends_s if desk.booking else None
                is_same_end = had_s and booking.ends_s and abs(had_s - booking.ends_s) < 1
                desk.book(booking._replace(ends_s=had_s) if is_same_end else booking)
                self._ticket, self._heard_s = booking.ticket, now_s

    def lapse(self, now_s: float) -> None:
        if self.has_booking and now_s - self._heard_s > LAPSE_S:
            with self._desk.changing():
                self._desk.booking = None


def _booking(message: BookingMessage) -> Booking | None:
    if message.set_up is None:
        return None
    try:
        if isinstance(set_up := action_from_json(message.set_up), SetUp) and set_up.ticket:
            ends_s = None if message.left_s is None else time.time() + message.left_s
            return Booking(checked_set_up(set_up), tuple(message.heading), ends_s)
    except (ValueError, ScoringError):
        pass
    raise MessageError("holds a match that is unknown or impossible")
