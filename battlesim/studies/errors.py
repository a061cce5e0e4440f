"""The error of a study that cannot go on, though nothing is wrong with its input."""

from importlib.util import find_spec

from battlesim.core.errors import InputError, needs_extra


class StudyError(RuntimeError):
    """A full disk, a cluster that has gone, workers that will not start."""


def need_extra(module: str, extra: str, purpose: str) -> None:
    """Say what to install if `module` is missing."""
    if find_spec(module) is None:
        raise InputError(needs_extra(purpose, extra))
