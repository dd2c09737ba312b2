"""The MQTT topics. A change that would break a reader needs a new version in `ROOT`."""

EVERYTHING = "carromcam/#"
ROOT = "carromcam/v1"
ROLL_CALL = f"{ROOT}/roll-call"
ECHOES = f"{ROOT}/echoes"
RETAINED = ("status", "state", "health", "view", "bed")


def topic_of(key: str, leaf: str) -> str:
    return f"{ROOT}/tables/{key}/{leaf}"


def split_topic(topic: str) -> tuple[str, str] | None:
    """The key and the leaf, if it is a table's."""
    levels = topic.split("/")
    return (levels[3], levels[4]) if len(levels) == 5 and topic == topic_of(*levels[3:]) else None
