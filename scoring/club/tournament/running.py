"""What concerns the whole tournament: its plan, its end, and the room's countdown."""

from carromcam.scoring.club.tournament.changes import Change, Countdown, CountdownSet, Deleted, Finished, Planned
from carromcam.scoring.club.tournament.fixtures import require_settled
from carromcam.scoring.club.tournament.plan import MAX_COUNTDOWN_MINUTES, Plan, TournamentError, checked_plan
from carromcam.scoring.club.tournament.scores import MatchOutcomes
from carromcam.scoring.club.tournament.state import Tournament


def create(plan: Plan) -> list[Change]:
    """The changes that open a new tournament's log."""
    return [Planned(checked_plan(plan))]


def edit_plan(tournament: Tournament, plan: Plan) -> list[Change]:
    """Change what has not begun. With other `swiss_rounds`, a round is added or the Swiss is cut short."""
    tournament.require_open()
    old, new = tournament.plan, checked_plan(plan)
    if tournament.entrants and new.doubles != old.doubles:
        raise TournamentError("Singles and doubles have different entrants: remove the entries first.")
    if tournament.rounds and (new.system, new.groups, new.seeding) != (old.system, old.groups, old.seeding):
        raise TournamentError("The format and the seeding are fixed by the first round: take back its pairing first.")
    if new.rules != old.rules and any(each.started for each in tournament.rounds):
        raise TournamentError("The rules are fixed once play has started: take back the rounds first.")
    if tournament.knock_out_rounds and (new.swiss_rounds, new.knock_out_size) != (old.swiss_rounds, old.knock_out_size):
        raise TournamentError("The knock-out has been paired: take back its pairing first.")
    if new.system == "swiss" and new.swiss_rounds < (paired := len(tournament.league_rounds)):
        raise TournamentError(f"{paired} rounds have been paired: plan at least {paired}, or take back the last.")
    return [Planned(new)]


def finish(tournament: Tournament, outcomes: MatchOutcomes) -> list[Change]:
    """End the tournament, even with rounds to come, once every fixture has a result."""
    tournament.require_open()
    if not tournament.rounds:
        raise TournamentError("Nothing has been played: delete the tournament instead.")
    if not (last := tournament.rounds[-1]).started:
        raise TournamentError(f"The last pairing ({last.title}) has not been started: start it, or take it back.")
    require_settled(tournament, outcomes)
    return [Finished(True)]


def carry_on(tournament: Tournament) -> list[Change]:
    """Take back the tournament's end, or go on with it on another day."""
    return [] if tournament.deleted else [Finished(False)]


def delete(tournament: Tournament) -> list[Change]:
    """Take the tournament off the club's list. Nothing in it is lost."""
    return [] if tournament.deleted else [Deleted(True)]


def bring_back(tournament: Tournament) -> list[Change]:
    """Take back a deletion."""
    return [Deleted(False)] if tournament.deleted else []


def start_countdown(tournament: Tournament, now_s: float) -> list[Change]:
    """Start the countdown afresh, from the plan's minutes. `now_s` is a Unix time, here and below."""
    tournament.require_open()
    return [CountdownSet(Countdown(60.0 * tournament.plan.countdown_minutes, now_s))]


def pause_countdown(tournament: Tournament, now_s: float) -> list[Change]:
    """Hold the countdown where it is."""
    return [CountdownSet(Countdown(_countdown(tournament).left_at(now_s), None))]


def resume_countdown(tournament: Tournament, now_s: float) -> list[Change]:
    """Let the countdown run on from where it is."""
    return [CountdownSet(Countdown(_countdown(tournament).left_at(now_s), now_s))]


def set_countdown(tournament: Tournament, left_s: float, now_s: float) -> list[Change]:
    """Set the seconds to go. The countdown runs on if it was running, and is otherwise paused."""
    tournament.require_open()
    if not 0 <= left_s <= 60 * MAX_COUNTDOWN_MINUTES:
        raise TournamentError(f"The countdown cannot be set to that: give from 0 to {MAX_COUNTDOWN_MINUTES} minutes.")
    is_running = tournament.countdown is not None and tournament.countdown.running_since_s is not None
    return [CountdownSet(Countdown(left_s, now_s if is_running else None))]


def stop_countdown(tournament: Tournament) -> list[Change]:
    """Take the countdown off the screens."""
    return [CountdownSet(None)] if tournament.countdown else []


def _countdown(tournament: Tournament) -> Countdown:
    if tournament.countdown is None:
        raise TournamentError("The countdown has not been started: start it first.")
    return tournament.countdown
