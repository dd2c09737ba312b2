"""A match stroke by stroke: one page that opens from disk or from the dashboard, and the dashboard's uploads."""
