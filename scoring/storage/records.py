"""What a table's store and a hall's have in common: matches, and the tables of results, practice and the club's log."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from carromcam.scoring.log.events import Event
from carromcam.scoring.log.match import MatchLog, Naming
from carromcam.scoring.log.results import ListedMatch
from carromcam.scoring.storage.database import Database
from carromcam.scoring.storage.schema import Format


class MatchRecords(Database, ABC):
    """A store of matches, at a table or at a hall. Its matches name their players by `naming`, which the club sets."""

    naming: Naming | None = None

    def __init__(self, path: Path, file_format: Format) -> None:
        super().__init__(path, file_format)
        # A damaged byte then fails its own row's checksum, instead of the whole query.
        self._database.text_factory = lambda text: text.decode(errors="replace")

    @abstractmethod
    def adopt(self, events: Sequence[Event]) -> None:
        """Keep a whole log that was made at no table, such as an upload's. If the match is here, nothing changes."""

    @abstractmethod
    def has_match(self, match_id: str) -> bool: ...

    @abstractmethod
    def match(self, match_id: str) -> MatchLog: ...

    @abstractmethod
    def matches_changed_after(self, position: int) -> list[ListedMatch]:
        """The matches that have changed since this position, in the history's order."""

    def is_other_version(self, match_id: str) -> bool:
        """Whether this is a second log of a match, which does not count. Only a hall has those."""
        return False
