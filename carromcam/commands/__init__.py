"""One module for each command. `carromcam.cli` lists them."""
