"""What every page may follow besides its table: that the club has changed, its tables, tournament and queue."""

from typing import Any

from carromcam.scoring.club.director import Director
from carromcam.scoring.club.pub_queue import is_waiting_to_begin, winner_at
from carromcam.scoring.club.venue import Venue


def club_news_json(director: Director) -> dict[str, Any]:
    """`tournament` is the id of the one for the wall: the newest that is being played, or else was finished today."""
    return {"version": director.club.version, "tournament": director.on_show(), "tables": [], "queue": None}


def venue_news_json(venue: Venue) -> dict[str, Any]:
    tables = [{"number": number, "name": venue.name_of(number)} for number in venue.desks]
    return club_news_json(venue.director) | {"tables": tables, "queue": queue_json(venue)}


def queue_json(venue: Venue) -> dict[str, Any]:
    """The queue. `staying` are the winners who hold a table; `called` are tables whose players have yet to begin."""
    queue, desks = venue.queue, venue.desks.values() if venue.queue.state.is_on else ()
    return {
        "on": queue.state.is_on,
        "doubles": queue.state.doubles,
        "waiting": [{"id": it.id, "name": " & ".join(queue.names_of(it))} for it in queue.state.waiting],
        "staying": [
            {"table": desk.number, "side": winner_at(desk), "name": " & ".join(names)}
            for desk in desks
            if (names := queue.holder(desk))
        ],
        "called": [desk.number for desk in desks if is_waiting_to_begin(desk)],
    }
