"""The `battlesim` command."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from battlesim.cli.backtest import backtest, calibrate
from battlesim.cli.batches import stopping
from battlesim.cli.check import check
from battlesim.cli.compare import compare
from battlesim.cli.edit import edit
from battlesim.cli.explain import explain
from battlesim.cli.listing import list_models
from battlesim.cli.new import new
from battlesim.cli.play import play
from battlesim.cli.report import report
from battlesim.cli.run import run
from battlesim.cli.search import search
from battlesim.cli.study import study
from battlesim.core.errors import InputError

_OBJECTS_A_COLLECTION = 100_000

app = typer.Typer(
    help="Fight Napoleonic battles, and measure what a late order costs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    list_models,
    new,
    edit,
    check,
    run,
    play,
    study,
    explain,
    report,
    compare,
    search,
    backtest,
    calibrate,
):
    app.command("list" if command is list_models else None)(stopping()(command))


def _print_version(asked: bool) -> None:
    if asked:
        from battlesim.studies.build import this_build

        print(this_build())
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. The exit status is 0 when done, 2 for bad input, 1 for anything else."""
    # A fifth of a short command went on searching the libraries for garbage, as they load and end.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Its encoding may lack a letter of some name.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="battlesim")
    except InputError as error:
        for problem in error.problems:
            print(f"error: {problem}", file=sys.stderr)
        sys.exit(2)
