"""Observes the stretches that come pickled on its input, until it is killed or that closes."""

import pickle
import sys

from carromcam.system.process import use_one_thread


def main() -> None:
    use_one_thread()
    from carromcam.offline.stretches.stretch import observe_stretch

    while True:
        stretch, observer = pickle.load(sys.stdin.buffer)
        # Pickled twice: as bytes it takes little memory while it waits for its turn.
        pickle.dump(pickle.dumps(observe_stretch(stretch, pickle.loads(observer))), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
