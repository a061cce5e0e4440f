"""Many battles, compared: arms, runners, the result store and statistics."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from battlesim.studies.conduct import study
    from battlesim.studies.errors import StudyError
    from battlesim.studies.results import Study

__all__ = ["Study", "StudyError", "study"]

if not TYPE_CHECKING:
    # Imported on first use: a worker comes through here, and needs no Arrow and no statistics.
    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from battlesim.studies import conduct, errors

        return getattr(errors if name == "StudyError" else conduct, name)
