"""`battlesim report`: write the report in a study's folder again."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches, options


def report(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="The --out of a study.")],
    pairs: Annotated[
        int | None,
        typer.Option("--pairs", min=1, help="The most pairs to replay for the explanation (100)."),
    ] = None,
    workers: batches.WorkersOption = None,
    plugin: options.PluginOption = None,
    stored_plugins: batches.StoredPluginsOption = False,
) -> None:
    """Write a study's report again, with a fuller explanation."""
    from battlesim.report.study.page import Effort, write_report
    from battlesim.studies.explain.explanation import MOST_REPLAYED
    from battlesim.studies.store.files import PAGE
    from battlesim.studies.workers.pool import check_workers

    effort = Effort(pairs or MOST_REPLAYED, batches.or_all_cores(workers))
    check_workers(effort.workers)
    options.load_plugins(plugin)
    study = batches.opened(folder, stored_plugins)
    gaps = write_report(study, Path(folder), effort)
    for warning in (*study.warnings, *gaps):
        options.warn(warning)
    print(f"The report is in {Path(folder, PAGE)}")
