"""The uploads as their pages use them: with their jobs, their films and the one log of each match."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from flask import abort

from carromcam.dashboard.report.corrections import Correction, name_undoable
from carromcam.dashboard.report.jobs import ANALYSE, Jobs
from carromcam.dashboard.report.missed_changes import missed_changes, missed_json
from carromcam.dashboard.report.pages import FILMS, Report
from carromcam.dashboard.report.segments import on_one_segment
from carromcam.dashboard.report.uploads import Upload, Uploads
from carromcam.dashboard.server.access import is_manager, require_manager, visitor
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.storage.same_game import same_game_in
from carromcam.scoring.storage.store import Store
from carromcam.scoring.text.typed_games import write_game


class _Opened(NamedTuple):
    """An upload with its logs open.

    `own` has the logs in the upload's folder, by id. Each of `matches` is one of those, or the history's.
    """

    upload: Upload
    own: dict[str, MatchLog]
    matches: list[MatchLog]

    def match(self, number: int) -> MatchLog:
        return self.matches[number] if number < len(self.matches) else abort(404, "This video has no such match.")


class UploadMatches:
    """What the routes do to uploads. Each method refuses what the request's visitor may not do."""

    def __init__(self, desk: Desk, uploads: Uploads, jobs: Jobs) -> None:
        self._desk, self._history, self._uploads, self._jobs = desk, desk.store, uploads, jobs
        self._lock = threading.Lock()

    @property
    def rule_names(self) -> dict[str, str]:
        own = {"house": "House rules", "last": "The last match's rules"}
        return {name: own.get(name, rules.title) for name, rules in self._desk.next_match.rule_choices.items()}

    def upload(self, upload_id: str) -> Upload:
        return self._uploads.get(upload_id) or abort(404, "There is no such video: it may have been deleted.")

    def visitors_own(self, upload_id: str) -> Upload:
        """The upload, if it is the visitor's own. A manager may treat any as their own."""
        if not _is_visitors_own(upload := self.upload(upload_id)):
            require_manager("change somebody else's video")
        return upload

    def status(self, upload: Upload) -> dict[str, Any]:
        record, jobs = upload.record, self._jobs.of(upload.folder).items()
        return {
            "id": upload.folder.name,
            "title": upload.title,
            "added_s": record.added_s,
            "ready": record.analysed is not None,
            "whole": upload.is_whole,
            "needs_help": record.needs_help,
            "start_s": record.start_s,
            "problem": record.error or next((job.problem for _, job in jobs if job.problem), None),
            "jobs": {task: {"begun": job.begun, "share": job.share} for task, job in jobs if not job.future.done()},
            "own": _is_visitors_own(upload),
            "may_delete": self._may_change(upload, *upload.match_ids),
        }

    def start(self, upload_id: str, task: str) -> None:
        upload = self.visitors_own(upload_id)
        if not (task in FILMS if upload.record.analysed else task == ANALYSE and upload.is_whole):
            abort(409, "That cannot be done with this video now.")
        if task == ANALYSE:
            self._jobs.start(upload.folder, task)
            return
        with self._opened(upload_id) as opened:
            opened.upload.note(filmed=_versions(opened.matches))
            self._jobs.start(upload.folder, task)

    def needing_help(self, upload_id: str) -> Upload:
        upload = self.visitors_own(upload_id)
        return upload if upload.record.needs_help else abort(409, "This video is not waiting to be shown its board.")

    def start_with_help(self, upload_id: str, start_s: float, pockets_px: list[tuple[float, float]] | None) -> None:
        with self._lock:
            upload = self.needing_help(upload_id)
            if pockets_px:
                self._jobs.worker.check_pockets(upload.paths, start_s, pockets_px)
            upload.note(start_s=start_s, pockets_px=pockets_px, error=None, needs_help=False)
            self._jobs.start(upload.folder, ANALYSE)

    def remove(self, upload_id: str) -> None:
        with self._lock:
            upload = self.visitors_own(upload_id)
            if not self._may_change(upload, *upload.match_ids):
                require_manager("delete a video that is in the history")
            self._jobs.stop(upload.folder)
            self._uploads.remove(upload)

    def correct(self, upload_id: str, number: int, correction: Correction) -> dict[str, str]:
        """Make a correction, or return a preview's consequences."""
        self.visitors_own(upload_id)
        with self._opened(upload_id) as opened:
            match = opened.match(number)
            if not self._may_change(opened.upload, match.id):
                require_manager("change a match that is in the history")
            missed, versions = missed_changes(opened.own[match.id], match), _versions(opened.matches)
            with self._desk.changing():
                consequences = correction.apply(match, self._desk.next_match.rule_choices, missed)
            if _versions(opened.matches) != versions:
                self._drop_films(opened.upload)
            return consequences

    def add_to_history(self, upload_id: str, number: int, *, anyway: bool, instead_of: str | None) -> MatchLog | None:
        """Add a match to the history. If one there seems to be the same game, return that instead."""
        with self._opened(upload_id) as opened:
            match = opened.match(number)
            same = None if anyway else same_game_in(match, self._history)
            if same and same.id != instead_of:
                return None if self._counts(match) else same
            with self._desk.changing():
                self._desk.adopt(match)
                if same:
                    self._desk.set_removed(same, removed=True)
            return None

    def drop_missed_changes(self, upload_id: str, number: int) -> None:
        with self._opened(upload_id) as opened:
            opened.upload.note(dropped=sorted({*opened.upload.record.dropped, opened.match(number).id}))

    def own_game(self, upload_id: str, number: int) -> str:
        """The typed game of the log in the upload's folder."""
        with self._opened(upload_id) as opened:
            return write_game(opened.own[opened.match(number).id].sheet)

    def drop_stale_films(self, upload_id: str) -> None:
        with self._opened(upload_id):
            pass

    def report(self, upload_id: str) -> Report:
        with self._opened(upload_id) as opened:
            upload, analysed = opened.upload, opened.upload.record.analysed
            assert analysed
            films = [name for name in FILMS if (upload.folder / name).exists()]
            to_make = {name: words for name, words in FILMS.items() if name not in films and _is_visitors_own(upload)}
            copies = [match.copy() for match in opened.matches]  # So that each version is that of the sheet shown.
        matches = [self._editing(opened, match) for match in copies]
        segmented = [on_one_segment(match.sheet, analysed.segment) for match in copies]
        editing = {"rules": self.rule_names, "films": to_make, "manager": is_manager(), "matches": matches}
        public = [f"/replay/matches/{it.id}/" if self._history.has_match(it.id) else None for it in copies]
        extras = {"home": "/replay/", "editing": editing, "shared_at": public}
        return Report(upload.title, segmented, analysed.warning, films, extras)

    @contextmanager
    def _opened(self, upload_id: str) -> Iterator[_Opened]:
        """Open an upload's logs, for one request at a time. Films that show an earlier score are deleted."""
        with self._lock:
            upload = self.upload(upload_id)
            if not upload.record.analysed:
                abort(409, "This video has not been analysed yet.")
            with Store(upload.folder) as store:
                own = {match_id: store.match(match_id) for match_id in upload.match_ids}
                matches = upload.matches(store, self._history)
                if (upload.record.filmed or _versions(own.values())) != _versions(matches):
                    self._drop_films(upload)
                yield _Opened(upload, own, matches)

    def _drop_films(self, upload: Upload) -> None:
        self._jobs.stop(upload.folder)
        for name in FILMS:
            (upload.folder / name).unlink(missing_ok=True)

    def _editing(self, opened: _Opened, match: MatchLog) -> dict[str, Any]:
        set_up, upload = match.sheet.set_up, opened.upload
        asks = is_manager() and match.id not in upload.record.dropped
        return {
            "version": match.events[-1].id,
            "rules": next(
                (name for name, rules in self._desk.next_match.rule_choices.items() if rules == set_up.rules), None
            ),
            "rules_title": set_up.rules.title,
            "doubles": set_up.doubles,
            "players": set_up.players,
            "undo": name_undoable(match),
            "in_history": self._counts(match),
            "removed": match.removed,
            "may_change": self._may_change(upload, match.id),
            "missed": missed_json(opened.own[match.id], match) if asks else None,
        }

    def _counts(self, match: MatchLog) -> bool:
        return self._history.has_match(match.id) and not match.removed

    def _may_change(self, upload: Upload, *match_ids: str) -> bool:
        return is_manager() or (_is_visitors_own(upload) and not any(map(self._history.has_match, match_ids)))


def _is_visitors_own(upload: Upload) -> bool:
    return is_manager() or upload.record.owner == visitor()


def _versions(matches: Iterable[MatchLog]) -> list[str]:
    return [match.events[-1].id for match in matches]
