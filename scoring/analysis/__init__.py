"""What can be worked out from a score sheet: statistics, comparisons and exports."""
