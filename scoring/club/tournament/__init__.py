"""Tournaments: round-robin groups, Swiss and knock-out. Pure: it knows no store, no table and no clock.

A `Tournament` is a value, folded from a list of changes that only grows. Whatever is random or computed, such as a
pairing, is in its change. Results are not: they live in the matches' logs. Each attempt at a fixture has a random
ticket, which its match carries, and whatever needs results takes `outcomes`, the finished matches by ticket. So a
corrected match reworks the standings with no change here.

A command checks a wish, and returns a list of changes or raises `TournamentError`. Store the whole list or none of it:

    log = create(Plan("Club night", date.today(), CLUB, system="swiss", knock_out_size=8))
    log += enter(fold(log), entrants, checked_in=True)
    log += pair_next_round(fold(log), outcomes, Random())
    log += start_round(fold(log))
    for fixture, table in next_sittings(fold(log), outcomes, free_tables):
        log += [Sent(fixture.id, table, ticket=uuid4().hex)]

`tournament.after(changes)` saves folding it all again. A "league" is the Swiss or the groups, before any knock-out.

    plan        `Plan`, `Entrant` and the limits
    changes     what is stored, and its JSON
    state       `Tournament` and `fold`
    scores      `fixture_status`: what an outcome counts for
    ranking     `standings`
    knock_out   `bracket`, `champion` and who qualifies
    swiss       the matching
    fixtures    `next_sittings`; commands for one fixture
    entries     commands for entrants
    rounds      commands for rounds; `outdated_pairings`, for screens to tell of a result that changed under one
    running     commands for the plan, the end and the countdown
"""

from carromcam.scoring.club.tournament.changes import (
    CardEntered,
    Change,
    Countdown,
    Fixture,
    RoundStarted,
    Score,
    Sent,
    WalkoverGiven,
    change_from_json,
    change_to_json,
)
from carromcam.scoring.club.tournament.entries import check_in, check_out, come_back, enter, remove_entry, withdraw
from carromcam.scoring.club.tournament.fixtures import enter_card, give_walkover, next_sittings, on_tables, reopen
from carromcam.scoring.club.tournament.knock_out import BracketPlace, BracketRound, bracket, champion
from carromcam.scoring.club.tournament.plan import EnteredPlayer, Entrant, Plan, TournamentError, group_title
from carromcam.scoring.club.tournament.ranking import EntrantStanding, standings
from carromcam.scoring.club.tournament.rounds import (
    OutdatedPairing,
    has_begun,
    next_round_title,
    outdated_pairings,
    pair_next_round,
    start_round,
    unpair_round,
)
from carromcam.scoring.club.tournament.running import (
    bring_back,
    carry_on,
    create,
    delete,
    edit_plan,
    finish,
    pause_countdown,
    resume_countdown,
    set_countdown,
    start_countdown,
    stop_countdown,
)
from carromcam.scoring.club.tournament.scores import (
    FixtureStatus,
    MatchOutcome,
    MatchOutcomes,
    fixture_status,
    unsettled,
)
from carromcam.scoring.club.tournament.state import Tournament, TournamentRound, fold

__all__ = [
    "BracketPlace",
    "BracketRound",
    "CardEntered",
    "Change",
    "Countdown",
    "EnteredPlayer",
    "Entrant",
    "EntrantStanding",
    "Fixture",
    "FixtureStatus",
    "MatchOutcome",
    "MatchOutcomes",
    "OutdatedPairing",
    "Plan",
    "RoundStarted",
    "Score",
    "Sent",
    "Tournament",
    "TournamentError",
    "TournamentRound",
    "WalkoverGiven",
    "bracket",
    "bring_back",
    "carry_on",
    "champion",
    "change_from_json",
    "change_to_json",
    "check_in",
    "check_out",
    "come_back",
    "create",
    "delete",
    "edit_plan",
    "enter",
    "enter_card",
    "finish",
    "fixture_status",
    "fold",
    "give_walkover",
    "group_title",
    "has_begun",
    "next_round_title",
    "next_sittings",
    "on_tables",
    "outdated_pairings",
    "pair_next_round",
    "pause_countdown",
    "remove_entry",
    "reopen",
    "resume_countdown",
    "set_countdown",
    "standings",
    "start_countdown",
    "start_round",
    "stop_countdown",
    "unpair_round",
    "unsettled",
    "withdraw",
]
