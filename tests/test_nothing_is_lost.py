"""Two phones, the camera, uploads, backups and a hall, in any order. EXAMPLES=N tries more of them."""

import os
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from carromcam.backup.making import make_backup
from carromcam.backup.restoring import restore_backup
from carromcam.hall.publisher import Publisher
from carromcam.live.stroke_router import StrokeRouter
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import CLUB, with_settings
from carromcam.scoring.text.typed_games import read_game
from tests.app.hall.evening import Evening
from tests.app.referee.bed import Bed
from tests.app.report.club import club_with_reports, uploaded
from tests.dashboard.tables import FOUR, ONE, THREE, TWO
from tests.scoring.filmed import filmed, game

SHORT = {"board_limit": 1, "white_coins": 4, "black_coins": 4}  # So that matches end within a few steps.
PHONES = st.sampled_from(["player", "manager"])
PICK = st.integers(0, 7)
LINES = st.sampled_from(["-", "white", "black", "queen", "white white", "black black", "striker", "queen white"])
CALLS = st.sampled_from(["concede_match A", "concede_match B", "forfeit A", "end_match", "on_turn 2", "replay"])


def outcome(result):
    """What must never change by itself. A match's start tells it from the others, at the hall too."""
    return result["started_s"], result["winner"], *((side["name"], side["score"]) for side in result["sides"])


def listed(get):
    """The history and the removed matches, by id."""
    found = {}
    for query in ("", "&removed=1"):
        skip, more = 0, True
        while more:
            page = get(f"/api/matches?skip={skip}{query}")
            found |= {match["id"]: match for match in page["matches"]}
            skip, more = skip + len(page["matches"]), page["more"]
    return found


def finished(results, *, other_versions=False):
    kept = (it for it in results.values() if not it["removed"] and (other_versions or not it["other_version"]))
    return {outcome(result) for result in kept if result["winner"]}


def check_ladder(results, ladder):
    rated = (it for it in results.values() if it["rated"] and it["winner"] != "draw")
    wins = Counter(name for it in rated for name in it["players"]["AB".index(it["winner"]) :: 2])
    assert wins == Counter({line["name"]: line["won"] for line in ladder})


class ClubNight(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack, self.open_table = ExitStack(), ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stack.enter_context(
            patch("carromcam.dashboard.api.playing.SAME_STROKE_S", 0)
        )  # These phones are never too quick.
        self.passed_s, wall, steady = 0.0, time.time, time.monotonic
        self.stack.enter_context(patch("time.time", lambda: wall() + self.passed_s))
        self.stack.enter_context(patch("time.monotonic", lambda: steady() + self.passed_s))
        self.evening = self.stack.enter_context(Evening(self.folder))
        self.hall, self.backups, self.uploads, self.keys = self.evening.hall(), [], {}, 0
        self.at_table, self.at_hall = set(), set()  # The finished matches that each must still have.
        self.corrected = set()  # The starts of matches that a person has changed, and the hall has yet to hear of.
        self.restored = False
        self.logs = {}  # Each match's events so far.
        self.start_table()

    def teardown(self):
        self.open_table.close()
        self.stack.close()

    def start_table(self):
        self.pub = pub = self.open_table.enter_context(club_with_reports(self.folder / "table"))
        pub.member = Publisher("One", pub.table, lambda: self.evening.now_s)
        self.phones = {"player": pub.player(), "manager": pub.manager()}
        self.router, self.bed = StrokeRouter(pub.desk, lambda *_: None), Bed(4, 4)
        self.evening.connect(pub)

    def stop_table(self):
        if self.connected:
            self.evening.cut(self.pub)
        self.open_table.close()

    @property
    def connected(self):
        return self.pub.member in self.evening.wires

    def get(self, path):
        answer = self.pub.client().get(path)
        assert answer.status_code == 200, (path, answer.text)
        return answer.json if answer.is_json else answer.text

    def some_match(self, pick):
        ids = self.pub.store.match_ids()
        return self.pub.store.match(ids[pick % len(ids)])

    def post(self, phone, path, corrects=None, for_managers=False, **body):
        """Each is sent twice, as over bad Wi-Fi. A refusal must change nothing, and the repeat nothing more."""
        self.keys += 1
        body, before = body | {"key": f"key {self.keys}"}, self.pub.store.last_position
        answer = self.phones[phone].post(path, json=body)
        assert answer.status_code in {200, 400, 403, 409}, answer.text
        assert (answer.status_code == 403) == (phone == "player" and for_managers), answer.text
        after = self.pub.store.last_position
        assert answer.status_code == 200 or after == before, answer.text
        assert self.phones[phone].post(path, json=body).status_code < 500
        assert self.pub.store.last_position == after
        if corrects and after != before:
            self.allow_change(corrects)
        return answer.status_code == 200

    def is_past(self, match):
        return not self.pub.desk.is_recent(match)

    def allow_change(self, match):
        started_s = match.events[0].wall_s
        self.at_table = {it for it in self.at_table if it[0] != started_s}
        self.corrected.add(started_s)

    @initialize()
    def set_up(self):
        self.pub.client().put("/api/rules/house", json={"rules": "club", "settings": SHORT})
        self.start("manager", [ONE, TWO], "A")

    @rule(
        phone=PHONES,
        players=st.sampled_from([[], [ONE, TWO], [THREE, ONE], [ONE, TWO, THREE, FOUR]]),
        breaker=st.sampled_from("AB"),
    )
    def start(self, phone, players, breaker):
        self.post(phone, "/api/matches", players=players, breaker=breaker, rules="house")

    @rule(phone=PHONES)
    def rematch(self, phone):
        self.post(phone, "/api/matches", rematch=True)

    @rule(phone=PHONES, line=LINES | CALLS)
    def enter(self, phone, line):
        self.post(phone, "/api/matches/current/log", do="play", play=line)

    @rule(strokes=st.lists(st.sampled_from(["miss", "one", "queen", "all"]), min_size=1, max_size=3))
    def camera(self, strokes):
        """The players keep the bed as the score has it."""
        for stroke in strokes:
            state = self.pub.desk.view.sheet.state
            board, seat = state.board, state.seat_on_turn or "bottom"
            counts = (board.white, board.black, int(board.queen == "on_board"))
            on_bed = Counter(coin[0] for coin in self.bed.coins.values())
            if not board.broken or counts != tuple(on_bed[kind] for kind in ("white", "black", "queen")):
                self.bed.lay(*counts, racked=not board.broken)
            own = [str(board.colour_of(board.turn))] * board.coins_of(board.turn)
            gone = {"miss": [], "one": own[:1], "queen": ["queen"] * counts[2] + own[:1], "all": own[:3]}[stroke]
            self.router.add_episode(self.bed.stroke(seat, *gone))
            self.nothing_finished_is_lost_at_the_table()

    @rule(phone=PHONES, pick=PICK, row=PICK, do=st.sampled_from(["amend", "insert", "delete"]), line=LINES)
    def correct(self, phone, pick, row, do, line):
        if rows := (match := self.some_match(pick)).sheet.rows:
            change = {"do": do, "target": rows[row % len(rows)].id, "play": line, "keep_players": row % 2 == 0}
            path = f"/api/matches/{match.id}/log"
            self.post(phone, path, None, self.is_past(match), **change, preview=True)
            assert match.sheet.rows == rows
            made = self.post(phone, path, match, self.is_past(match), **change)
            assert made == (match.sheet.rows != rows)
            assert made or do != "delete" or phone == "player"

    @rule(phone=PHONES, pick=PICK, do=st.sampled_from(["undo", "undo", "redo", "play"]), line=CALLS)
    def undo_or_call(self, phone, pick, do, line):
        match = self.some_match(pick)
        self.post(phone, f"/api/matches/{match.id}/log", match, self.is_past(match), do=do, play=line)

    @rule(phone=PHONES, do=st.sampled_from(["pause", "resume", "resume"]))
    def pause(self, phone, do):
        self.post(phone, "/api/matches/current/log", do=do)

    @rule(phone=PHONES, pick=PICK, deed=st.sampled_from(["resume", "remove", "bring_back"]))
    def shelve(self, phone, pick, deed):
        match = self.some_match(pick)
        for_managers = {"resume": self.is_past(match), "remove": True, "bring_back": match is not self.pub.desk.match}
        self.post(phone, f"/api/matches/{match.id}/{deed}", None if deed == "resume" else match, for_managers[deed])

    @rule(minutes=st.sampled_from([3, 40]))
    def others_come_and_rack(self, minutes):
        """After a long time, nothing of the last match may change."""
        match, self.passed_s = self.pub.desk.match, self.passed_s + 60 * minutes
        self.bed.time_s += 60 * minutes
        rows = match and match.sheet.rows
        self.router.add_bed(self.bed.lay(4, 4).now())
        self.router.add_episode(self.bed.stroke("left"))
        assert minutes < 30 or not match or match.sheet.rows == rows

    @rule(seed=st.integers(0, 1), camera=st.integers(0, 1))
    def upload(self, seed, camera):
        rules = with_settings(CLUB, {"board_limit": 1})
        match = filmed(game(seed), seed=camera, rules=rules, players=(THREE, FOUR))
        url = uploaded(self.pub, match)
        if self.pub.client().post(f"{url}matches/0/history", json={}).json["same_game"] is None:
            assert seed not in {it for id_, (_, it) in self.uploads.items() if self.counts(id_)}
            self.uploads[match.id] = url, seed

    def counts(self, match_id):
        return self.pub.store.has_match(match_id) and not self.pub.store.match(match_id).removed

    @precondition(lambda self: self.uploads)
    @rule(phone=PHONES, pick=PICK, row=PICK, do=st.sampled_from(["amend", "undo"]), line=LINES)
    def correct_a_replay(self, phone, pick, row, do, line):
        match_id, (url, _) = list(self.uploads.items())[pick % len(self.uploads)]
        if self.pub.store.has_match(match_id):
            match = self.pub.store.match(match_id)
            self.post(phone, f"{url}matches/0", match, True, do=do, play=match.sheet.rows[row].id, line=line)

    @rule()
    def back_up(self):
        self.backups.append(self.folder / f"backup-{len(self.backups)}.zip")
        make_backup(self.folder / "table", str(self.backups[-1]), with_videos=False)

    @precondition(lambda self: self.backups)
    @rule(pick=PICK, replace=st.booleans())
    def restore(self, pick, replace):
        """Only with `replace` may the table lose a match, and the hall never."""
        self.stop_table()
        with suppress(*[] if replace else [StoreError]):
            restore_backup(self.backups[pick % len(self.backups)], self.folder / "table", replace=replace)
        if replace:
            self.at_table, self.logs, self.restored = set(), {}, True
        self.start_table()

    @rule(phone=PHONES, call=CALLS)
    def restore_a_backup_of_the_middle_of_a_match(self, phone, call):
        """Chance alone would seldom put these steps together."""
        self.start(phone, [ONE, TWO], "A")
        self.enter(phone, "white")
        self.back_up()
        self.enter(phone, call)
        self.nothing_finished_is_lost_at_the_hall()
        self.restore(-1, replace=True)
        self.pause(phone, "pause")

    @rule()
    def restart(self):
        self.stop_table()
        self.start_table()

    @rule()
    def lose_or_find_the_hall(self):
        self.evening.cut(self.pub) if self.connected else self.evening.connect(self.pub)

    @invariant()
    def nothing_finished_is_lost_at_the_table(self):
        now = finished(listed(self.get))
        assert self.at_table <= now
        self.at_table = now

    @invariant()
    def every_log_only_grows(self):
        store = self.pub.store
        logs = {match_id: [event.id for event in store.match(match_id).events] for match_id in store.match_ids()}
        played = {match_id: log for match_id, log in self.logs.items() if len(log) > 1}
        assert {match_id: logs[match_id][: len(log)] for match_id, log in played.items()} == played
        self.logs = logs

    @invariant()
    def nothing_finished_is_lost_at_the_hall(self):
        if not self.connected:
            return
        self.evening.settle(after_s=60)
        results = listed(lambda path: self.hall.app.test_client().get(path).json)
        assert {it for it in self.at_hall if it[0] not in self.corrected} <= finished(results)
        self.at_hall, self.corrected = finished(results), set()
        counted = [result["started_s"] for result in results.values() if not result["other_version"]]
        assert len(counted) == len(set(counted))
        assert finished(listed(self.get)) <= finished(results, other_versions=True)
        check_ladder(results, self.hall.get("/api/club")["ladder"])
        if not self.restored:
            assert set(map(outcome, results.values())) == set(map(outcome, listed(self.get).values()))

    @invariant()
    def every_view_of_a_match_agrees(self):
        results = listed(self.get)
        for match_id, result in results.items():
            match, whole = self.pub.store.match(match_id), self.get(f"/api/matches/{match_id}")
            state, text = match.state.to_json(), self.get(f"/replay/matches/{match_id}/match.txt")
            assert state == whole["state"] == read_game(text).state.to_json() == MatchLog(match.events).state.to_json()
            assert (outcome(result), result["winner"]) == (outcome(whole), state["winner"])
            assert [side["score"] for side in result["sides"]] == list(state["score"].values())
            if match_id in self.uploads:
                assert self.get(f"{self.uploads[match_id][0]}match.txt") == text
        if match := self.pub.desk.match:
            assert self.get("/api/state")["state"] == match.state.to_json()
            assert [side["score"] for side in self.pub.view()["sides"]] == list(match.state.score)
        check_ladder(results, self.get("/api/club")["ladder"])


TestClubNight = ClubNight.TestCase
TestClubNight.settings = settings(
    max_examples=int(os.environ.get("EXAMPLES", "10")),
    stateful_step_count=30,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate, *[Phase.shrink] * ("EXAMPLES" in os.environ)],  # Shrinking takes minutes.
    suppress_health_check=list(HealthCheck),
)
