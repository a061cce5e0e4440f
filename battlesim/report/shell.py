"""Commands for a reader to paste."""

import shlex


def command(verb: str, path: object, *more: object) -> str:
    """`battlesim VERB PATH ...`, safe in a shell. The path is never taken for a flag."""
    path = f"./{path}" if str(path).startswith("-") else path
    return shlex.join(map(str, ("battlesim", verb, path, *more)))
