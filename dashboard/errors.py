"""What can go wrong while serving. Kept apart, so that naming it does not load Flask."""


class PortError(Exception):
    """The scoreboard cannot have its port. The text is a sentence that names the cause and the cure."""
