"""The HTTP API. docs/reference/http-api.md describes it."""
