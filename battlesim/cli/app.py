"""The `battlesim` command."""

import atexit
import gc
import sys

import typer

from battlesim.cli.backtest import backtest, calibrate
from battlesim.cli.check import check
from battlesim.cli.explain import explain
from battlesim.cli.listing import list_models
from battlesim.cli.new import new
from battlesim.cli.report import report
from battlesim.cli.run import run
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
app.command("list")(list_models)
app.command()(new)
app.command()(check)
app.command()(run)
app.command()(study)
app.command()(explain)
app.command()(report)
app.command()(backtest)
app.command()(calibrate)


def main() -> None:
    """Run a command. The exit status is 0 when done, 2 for bad input, 1 for anything else."""
    # A fifth of a short command went on searching the libraries for garbage, as they load and end.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    try:
        app(prog_name="battlesim")
    except InputError as error:
        for problem in error.problems:
            print(f"error: {problem}", file=sys.stderr)
        sys.exit(2)
