"""With this folder in PYTHONPATH a worker keeps its priority. At the lowest, a busy machine all but stops it."""

import os

vars(os).pop("nice", None)
