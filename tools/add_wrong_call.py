"""Makes a test of a saved wrong call: `make wrong-call FILE=wrong-call.zip NAME=coin-under-a-hand`."""

import argparse
import re
from pathlib import Path

from carromcam.cli.printout import wrong_call_line
from carromcam.hardware.files import MediaError
from carromcam.offline.wrong_calls import WrongCall, replay

FOLDER = Path("tests/wrong_calls")


def add_wrong_call(saved: Path, name: str, folder: Path = FOLDER) -> Path:
    """Copy its notes and its clip, which are all that the test reads."""
    content = WrongCall.at(saved).zipped("")
    with (path := folder / f"{name}.zip").open("xb") as file:
        file.write(content)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("name", help="what goes wrong, in a few words with hyphens between them")
    args = parser.parse_args()
    if not re.fullmatch(r"[a-z0-9-]+", args.name):
        parser.error("give a name such as coin-under-a-hand")
    try:
        print(wrong_call_line(replay(add_wrong_call(args.file, args.name))))
    except (MediaError, FileExistsError) as error:
        parser.exit(1, f"{error}\n")
    print("`make test ARGS=tests/wrong_calls` now fails unless that call is right.")


if __name__ == "__main__":
    main()
