"""Makes the report of a video: its folder, its tracks and its films. The page itself is in `dashboard/report`."""
