"""What the product makes of a frozen data folder: its numbers and names, but no sentence, as wording may change."""

import json

from carromcam.dashboard.report.pages import value_in
from carromcam.hardware.recording.notes import find_recorded, notes_beside, recordings
from carromcam.live.rig.remembered import recall
from tests.app.hall.evening import Evening
from tests.app.report.club import club_with_reports

_PLAY_KEYS = ("id", "line", "score", "trails", "pose", "at_s", "reel")


def reading_of(data):
    with club_with_reports(data) as pub, Evening(data) as evening:
        client, hall = pub.client(), evening.hall(".")

        def get(route):
            with client.get(route) as answer:
                assert answer.status_code == 200, route
                return answer.json if answer.is_json else answer.data

        def report(address):
            (match,) = value_in(get(f"{address}page/data.js").decode())["matches"]
            plays = [{key: play[key] for key in _PLAY_KEYS} for play in match["plays"]]
            return {
                "plays": plays,
                "reels": match["reels"],
                "players": get(f"{address}match.json")["players"],
            }

        uploads = [f"/replay/videos/{video['id']}/" for video in get("/replay/videos/")["videos"]]
        play_ids = [row.id for row in pub.table.view.sheet.rows]
        reading = {
            "state": get("/api/state"),
            "club": get("/api/club"),
            "rules": get("/api/rules")["choices"]["house"],
            "matches": {match_id: report(f"/replay/matches/{match_id}/") for match_id in pub.store.match_ids()[:1]},
            "states": {match_id: get(f"/api/matches/{match_id}")["state"] for match_id in pub.store.match_ids()},
            "pictured": sorted(pub.table.view.pictured),
            "dismissed": sorted(pub.desk.view.dismissed),
            "set_up": recall(data).model_dump(exclude={"version"}),
            "notes": [notes_beside(video) for video in recordings(data)],
            "on_film": {key: time_s for key, (_, time_s) in find_recorded(data, play_ids).items()},
            "uploads": {address: report(address) for address in uploads},
            "tracks": [value_in(get(f"{address}page/tracks-0.js").decode())["frames"][0] for address in uploads],
            "hall": {
                "tables": {name: table["state"] for name, table in hall.tables.items()},
                "club": hall.get("/api/club"),
                "states": {key: hall.get(f"/api/matches/{key}")["state"] for key in pub.store.match_ids()},
            },
        }
    return json.loads(json.dumps(reading, default=sorted))
