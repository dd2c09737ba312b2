"""The wall of all tables, which both `live` and `hall` serve."""
