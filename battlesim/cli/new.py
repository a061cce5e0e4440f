"""`battlesim new`: a scenario to edit."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.report.shell import command


def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it is not there.")],
    battle: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="A shipped battle to copy.")
    ] = None,
) -> None:
    """Write a commented scenario that runs at once. Nothing is overwritten."""
    from battlesim.scenario.new import start
    from battlesim.studies.store.files import check_output_folder

    check_output_folder(folder)
    for path in start(folder, battle):
        print(f"Wrote {path}")
    print(f"\nFight it with: {command('run', folder)}")
