"""Users' files, read and validated into immutable data.

`battlesim.inputs` gives `Entries`, which know where each key was written. A `Draft` holds them and
takes `overrides`. `format` checks their shape, and `resolve` turns names and clock times into a
`Setup`, with warnings. `maps` and `rulebooks` read the files that a scenario names. A `Scenario` is
the finished whole, and `snapshot` is the same as plain data.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Scenario", "load"]

if TYPE_CHECKING:
    from battlesim.scenario.scenario import Scenario, load
else:
    # Imported on first use, so that listing the library does not pay for the schema.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.scenario"), name)
