"""Run by SoL's own Python. It loads each dump, and prints as JSON what SoL makes of its tournaments."""

import json
import sys
from pathlib import Path

from sol.models import Base
from sol.models.bio import dump_sol, load_sol
from sqlalchemy import create_engine
from sqlalchemy.orm import Session


def described(tournament):
    def name(competitor):
        return " & ".join(
            f"{it.firstname} {it.lastname}".lower() for it in (competitor.player1, competitor.player2) if it
        )

    worked_out = {name(it): [r.points, r.bucholz, r.netscore, r.totscore] for it, r in tournament.computeRanking()}
    sent = {name(it): [it.points, it.bucholz, it.netscore, it.totscore] for it in tournament.competitors}
    return {
        "system": tournament.system,
        "order": list(map(name, tournament.ranking)),
        "worked_out": worked_out,
        "sent": sent,
    }


found = []
for path in map(Path, sys.argv[1:]):
    Base.metadata.create_all(engine := create_engine("sqlite://"))
    with Session(engine) as session, path.open("rb") as dump:
        tournaments, _ = load_sol(session, path.name, dump)
        session.flush()
        session.expire_all()
        found.append(list(map(described, tournaments)))
        path.with_suffix(".sol.gz").write_bytes(dump_sol(tournaments, gzipped=True))
print(json.dumps(found))
