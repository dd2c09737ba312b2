"""One module for each command. `carromcam.cli.main` lists them."""
