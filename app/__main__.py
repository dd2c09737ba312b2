"""`python -m carromcam`, by which it is started at boot."""

from carromcam.cli.main import app

app(prog_name="carromcam")
