"""Club night: what a table tells the hall over MQTT, and how the hall gathers it."""
