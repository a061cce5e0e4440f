"""Users' files, read and validated into immutable data."""

from battlesim.scenario.scenario import Scenario, load

__all__ = ["Scenario", "load"]
