"""What `live` and `demo` run: a table's hardware, the thread that scores, and its dashboard."""
