"""Keeps a connection to the broker, on threads of its own, whatever becomes of the broker or the network."""

import logging
import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol, Self, TypeVar

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from carromcam.hall.broker import Broker
from carromcam.hall.topics import ECHOES
from carromcam.scoring.errors import StoreError
from carromcam.system.terminal import warn

KEEP_ALIVE_S = 10  # The broker gives up on a silent table, and sends its will, after half as long again.
ECHO_S = 10.0  # How often a connection sends itself a message, and how long that may take.
RETRY_S = (0.2, 0.5, 1.0, 2.0)  # The last is repeated.
TICK_S = 0.25  # The longest between two turns of work.
PARTING_S = 1.0
MAX_PACKET_BYTES = 8 * 2**20  # The broker keeps larger ones to itself, so that none can fill this computer's memory.
_NOT_LET_IN = {"Bad user name or password", "Not authorized"}

Given = TypeVar("Given")


class Line(Protocol):
    """One connection to the broker, as a member uses it. What is sent as it fails is lost."""

    @property
    def idle(self) -> bool:
        """Whether the broker has acknowledged all that was sent."""

    def send(self, topic: str, payload: bytes, *, retain: bool = False) -> None: ...


class Member(Protocol):
    """A table or a hall. `receive` is called on one thread, and the rest on another."""

    @property
    def run(self) -> str: ...

    @property
    def wake(self) -> threading.Event:
        """Set to have `work` called soon."""

    @property
    def listens_to(self) -> Sequence[str]: ...

    @property
    def will(self) -> tuple[str, bytes] | None: ...

    def join(self, line: Line) -> None:
        """Called on each new connection, before any `work`."""

    def work(self, line: Line) -> None: ...

    def receive(self, topic: str, payload: bytes, retained: bool) -> None: ...

    def part(self, trouble: str) -> None:
        """Called when the connection has ended, or could not be made. It is the last call of all."""


class Link:
    """A member's lasting link to the broker. It runs within a `with` block, which it never holds up."""

    def __init__(self, broker: Broker, member: Member) -> None:
        self._broker, self._member = broker, member
        self._stop = threading.Event()
        self._said: str | None = None
        self._thread = threading.Thread(target=self._keep_connected, name="broker", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._member.wake.set()
        self._thread.join(3 * PARTING_S)

    def _keep_connected(self) -> None:
        failures = 0
        while not self._stop.is_set():
            line = _Connection(self._broker, self._member)
            try:
                if line.open():
                    self._serve(line)
            except Exception:  # The table must go on being heard, or the hall go on listening.
                logging.getLogger(__name__).exception("The link to the broker failed, and starts again.")
            line.close()
            self._guarded(self._member.part, line.trouble)
            if not self._stop.is_set():
                self._say(f"{line.trouble} Trying again until it works.")
                failures = 0 if line.worked else min(failures + 1, len(RETRY_S) - 1)
                self._stop.wait(RETRY_S[failures])

    def _serve(self, line: "_Connection") -> None:
        self._member.join(line)
        in_doubt = True
        while not (line.ended.is_set() or self._stop.is_set()):
            self._member.wake.clear()
            if in_doubt and line.worked:
                in_doubt = False
                self._say(f"Connected to the broker at {self._broker}.")
            self._guarded(self._member.work, line)
            line.check()
            self._member.wake.wait(TICK_S)
        if not line.ended.is_set():
            for _ in range(2):  # The last stroke before Ctrl-C is sent, and then known to have arrived.
                line.settle()
                self._guarded(self._member.work, line)

    def _guarded(self, turn: Callable[[Given], None], given: Given) -> None:
        try:
            turn(given)
        except StoreError as error:
            self._say(str(error))

    def _say(self, sentence: str) -> None:
        if sentence != self._said:
            self._said = sentence
            warn(sentence)


class _Connection:
    """One connection to the broker. Each has a client of its own, so that nothing stale waits for the next."""

    def __init__(self, broker: Broker, member: Member) -> None:
        self._broker, self._member = broker, member
        self.trouble = f"The connection to the broker at {broker} was lost."
        self.ended, self._answered, self._acknowledged = threading.Event(), threading.Event(), threading.Event()
        self._sent = self._taken = 0  # Each is written by one thread only.
        self._let_in = self._refused = self._echoed = False
        self._echo_topic = f"{ECHOES}/{member.run}"
        self._called_s: float | None = None
        self._awaits_echo, self._sent_by_call = False, 0
        client = self._client = Client(
            CallbackAPIVersion.VERSION2,
            f"carromcam-{member.run}",
            protocol=MQTTProtocolVersion.MQTTv5,
            reconnect_on_failure=False,
        )
        client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        if member.will:
            client.will_set(*member.will, qos=1, retain=True)
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_subscribe, client.on_publish = self._on_subscribe, self._on_publish
        client.on_message = self._on_message

    @property
    def idle(self) -> bool:
        return self._taken >= self._sent

    @property
    def worked(self) -> bool:
        """Whether a message has gone through. Being let in is not enough: an access list may refuse them all."""
        return self._echoed and not self._refused

    def open(self) -> bool:
        broker, limits = self._broker, Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = MAX_PACKET_BYTES
        try:
            self._client.connect(broker.host, broker.port, KEEP_ALIVE_S, clean_start=True, properties=limits)
        except OSError as error:
            self.trouble = _explain(error, broker)
            return False
        if isinstance(connected := self._client.socket(), socket.socket):
            with suppress(OSError):
                connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client.loop_start()
        self._answered.wait(KEEP_ALIVE_S)
        if not (self._let_in or self._refused):
            self.trouble = f"{broker} did not answer as an MQTT 5 broker: check the port, and mqtt:// against mqtts://."
        return self._let_in and not self._refused

    def send(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        self._sent += 1
        self._client.publish(topic, payload, qos=1, retain=retain)

    def check(self) -> None:
        """Send an echo now and then, and end the connection if the last one has not come back.

        Mosquitto drops even acknowledgements for a reader that is far behind, and paho would wait for ever.
        """
        if self._called_s is not None and time.monotonic() - self._called_s < ECHO_S:
            return
        if self._awaits_echo or self._taken < self._sent_by_call:
            self._refuse("is not passing messages on: if this goes on, check that this user may read carromcam/#.")
        else:
            self._called_s, self._awaits_echo = time.monotonic(), True
            self.send(self._echo_topic, b"{}")
            self._sent_by_call = self._sent

    def settle(self) -> None:
        self._acknowledged.clear()
        if not self.idle:
            self._acknowledged.wait(PARTING_S)

    def close(self) -> None:
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
        self._client.loop_stop()
        del self._client  # It closes its last sockets only when it is freed, and its callbacks would keep it for long.

    def _on_connect(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _more: Any) -> None:
        if not reason.is_failure:
            client.subscribe([(topic, 0) for topic in (*self._member.listens_to, self._echo_topic)])
        elif reason.getName() in _NOT_LET_IN:
            self._refuse("refused the user or the password: check --mqtt and --mqtt-password-file.")
        else:
            self._refuse(f"refused the connection ({reason}): see the broker's log.")

    def _on_subscribe(self, _client: Client, _data: Any, _id: int, reasons: list[ReasonCode], _more: Any) -> None:
        if any(reason.is_failure for reason in reasons):
            self._refuse("does not let this user read carromcam/#: check its access list.")
        self._let_in = True
        self._answered.set()

    def _on_publish(self, _client: Client, _data: Any, _id: int, reason: ReasonCode, _more: Any) -> None:
        if reason.is_failure:
            self._refuse(f"refused a message ({reason}): check that this user may write to carromcam/#.")
            return
        self._taken += 1
        if self.idle:
            self._acknowledged.set()
            self._member.wake.set()

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        try:
            if message.topic == self._echo_topic:
                self._echoed, self._awaits_echo = True, False
            else:
                self._member.receive(message.topic, bytes(message.payload), bool(message.retain))
        except Exception:  # It would end paho's thread.
            logging.getLogger(__name__).exception("A message from the broker could not be handled.")

    def _on_disconnect(self, *_: Any) -> None:
        self._end()

    def _refuse(self, why: str) -> None:
        self._refused, self.trouble = True, f"The broker at {self._broker} {why}"
        self._end()

    def _end(self) -> None:
        self.ended.set()
        self._answered.set()
        self._member.wake.set()


def _explain(error: OSError, broker: Broker) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        cure = "check --mqtt-ca, that the certificate names this host, and this computer's date"
        return f"The certificate of the broker at {broker} is not trusted ({error.verify_message.rstrip('.')}): {cure}."
    if broker.tls and isinstance(error, ssl.SSLError | ConnectionResetError):
        return f"{broker} did not answer with TLS: check the port, and mqtt:// against mqtts://."
    cause = error.strerror or "no answer"
    return f"The broker at {broker} cannot be reached ({cause}): check that it is running, and the network."
