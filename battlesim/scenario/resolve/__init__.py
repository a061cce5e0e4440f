"""From a scenario as written to a `Setup`: names, clock times, defaults and warnings."""
