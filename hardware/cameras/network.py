"""A network camera. Its address may hold a password, so no error ever repeats more than the host."""

from collections.abc import Generator
from contextlib import closing
from itertools import chain

from carromcam.hardware.cameras.addresses import parsed, without_secrets
from carromcam.hardware.cameras.connections import Terms
from carromcam.hardware.cameras.faults import Fault, StreamError
from carromcam.hardware.cameras.streams import StreamedFrame, frames_at
from carromcam.hardware.cameras.usual_paths import addresses_to_try
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame

OPEN_TIMEOUT_S = 15.0  # Some cameras start their encoder only when asked.
# A camera that has answered promptly before gets only this, as one that comes back may ignore the call that is waiting.
REOPEN_TIMEOUT_S = 2.0
HASTY_TRIES = 15  # Then it gets the long wait once, in case it has become slow.
READ_TIMEOUT_S = 2.5
SEARCH_TIMEOUT_S = 3.0  # For each guess.
SEARCH_AGAIN_S = 5.0  # A camera may lock out whoever knocks on all its doors without a pause.
_WORTH_ANOTHER_PATH = {Fault.NO_PATH, Fault.NOT_VIDEO, Fault.STILL, Fault.BUSY, Fault.PASSWORD}


class NetworkCamera:
    """A `Device` for a stream at an address. Raises `MediaError` for an address that can never work."""

    backlog_s = 0.0

    def __init__(self, address: str) -> None:
        self._candidates = addresses_to_try(parsed(address))
        self.label = without_secrets(address)
        self.frozen_s = 5.0
        self.trusted: str | None = None  # The fingerprint of a certificate that a person has accepted,
        self.untrusted: str | None = None  # and of one that the camera shows instead.
        self._opened_in_s: float | None = None
        self._unanswered = 0
        self._failed_search: tuple[float, StreamError] | None = None

    def frames(self, clock: Clock) -> Generator[Frame]:
        opened = False
        try:
            first, stream = self._open(clock)
            opened, self.untrusted = True, None
            self.frozen_s = 5.0 if first.is_jpeg else 20.0  # Other codecs repeat a still picture until a key frame.
            with closing(stream):
                yield from (streamed.frame for streamed in chain([first], stream))
        except StreamError as error:
            self._unanswered += error.fault is Fault.SILENT and not opened
            self.untrusted = error.fingerprint
            raise MediaError(
                f"The camera at {self.label} {(Fault.STOPPED if opened else error.fault).value}."
            ) from None

    def _open(self, clock: Clock) -> tuple[StreamedFrame, Generator[StreamedFrame]]:
        """The first frame and the rest, from the first address that gives any. Only that one is used from then on."""
        began_s, errors = clock.now_s(), []
        if self._failed_search and not self.untrusted and began_s < self._failed_search[0] + SEARCH_AGAIN_S:
            raise self._failed_search[1].with_traceback(None)
        guessing = sum(map(len, self._candidates)) > 1
        for addresses in self._candidates:
            for address in addresses:
                began_s, stream = clock.now_s(), frames_at(address, self._terms(guessing), clock)
                try:
                    first = next(stream)
                except StreamError as error:
                    errors.append(error)
                    # A camera locks out whoever gives a wrong password again and again.
                    if error.fault not in _WORTH_ANOTHER_PATH or (error.fault is Fault.PASSWORD and address.username):
                        break
                else:
                    self._candidates, self._failed_search = [[address]], None
                    self._opened_in_s, self._unanswered = clock.now_s() - began_s, 0
                    return first, stream
        told = min(errors, key=lambda error: list(Fault).index(error.fault))
        self._failed_search = (clock.now_s(), told) if guessing and len(errors) > 1 else None
        raise told

    def _terms(self, guessing: bool) -> Terms:
        patience_s = OPEN_TIMEOUT_S
        if self._opened_in_s is not None and self._unanswered % (HASTY_TRIES + 1) < HASTY_TRIES:
            patience_s = min(max(REOPEN_TIMEOUT_S, 1.5 * self._opened_in_s), OPEN_TIMEOUT_S)
        elif guessing and len(self._candidates) > 1:
            patience_s = SEARCH_TIMEOUT_S
        return Terms(patience_s, READ_TIMEOUT_S, self.trusted, other_hosts=not guessing)
