"""The shape of a scenario file: its keys, their values, and the JSON Schema for editors."""
