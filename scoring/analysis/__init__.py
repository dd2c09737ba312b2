"""What can be worked out from a score sheet: statistics, highlights, comparisons and exports."""
