"""The `carromcam` command line."""
