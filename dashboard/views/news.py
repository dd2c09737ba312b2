"""What every page may follow besides its table: that the club has changed, which tables there are, and the queue."""

from typing import Any

from carromcam.scoring.club.pub_queue import is_waiting_to_begin, winner_at
from carromcam.scoring.club.venue import Venue


def venue_news_json(venue: Venue) -> dict[str, Any]:
    tables = [{"number": number, "name": venue.name_of(number)} for number in venue.desks]
    return {"version": venue.club.version, "tables": tables, "queue": queue_json(venue)}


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
