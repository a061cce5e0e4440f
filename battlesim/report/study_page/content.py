"""What the page says."""

import shlex
from collections.abc import Iterator
from functools import partial
from typing import Any

from battlesim.core.measures import clock
from battlesim.report import explanation_text as words
from battlesim.report.study_findings import findings
from battlesim.report.study_page.evidence import Evidence
from battlesim.report.study_page.files import CHARTS
from battlesim.report.study_page.wording import capital, plain
from battlesim.studies import Study, figures
from battlesim.studies.arms import as_text
from battlesim.studies.explanation import Explanation
from battlesim.studies.results import CAVEAT

_MOST_ARMS, _MOST_FAILURES = 100, 10


def context(study: Study, evidence: Evidence, folder: str) -> dict[str, Any]:
    """For the template. `folder` is a bare name, so that the page tells nothing of the machine."""
    plan, found = study.record.plan, evidence.explanation
    spoken = partial(plain, plan)
    shown = [summary for summary in study.arms.values() if summary.arm.point is None][:_MOST_ARMS]
    return {
        "title": plan.title,
        "heading": capital(study.heading.removeprefix(f"{plan.title} ")),
        "findings": [spoken(finding) for finding in findings(study)],
        "caveat": CAVEAT,
        "warnings": [spoken(warning) for warning in study.warnings],
        "failures": study.failures[:_MOST_FAILURES],
        "failed": len(study.failures),
        "tables": figures.grids(shown, lambda summary: spoken(summary.arm.name)),
        "arms_left_out": len(plan.arms) - len(shown),
        "why": found and _why(found),
        "design": list(_design(study)),
        "commands": list(_commands(study, found, folder)),
        "charts": CHARTS,
    }


def _why(found: Explanation) -> dict[str, Any]:
    plan, pair = found.study.record.plan, found.typical
    spoken = partial(plain, plan)
    arm = found.study.arms[found.arm].arm
    sampled = [
        f"{setting.path}={plan.worded(setting, float(arm.values[setting.path] or 0))}"
        for setting in plan.settings
        if setting.sampled and arm.point is not None
    ]
    return {
        "arm": spoken(found.arm),
        "point": spoken(", ".join(sampled)),
        "against": spoken(found.against),
        "paragraphs": [spoken(paragraph) for paragraph in words.summary(found)],
        "caution": words.CAUTION if found.replayed[found.main] else None,
        "choice": pair and spoken(words.choice(found, pair)),
        "days": [
            (capital(spoken(arm)), [(clock(plan.start, line.t), line.text) for line in lines])
            for arm, lines in (words.sequels(found, pair) if pair else {}).items()
        ],
    }


def _design(study: Study) -> Iterator[tuple[str, str]]:
    record, plan = study.record, study.record.plan
    yield "Battle", plan.title
    yield "Rules", ", ".join(plan.rulebooks)
    if variants := dict.fromkeys(arm.variant for arm in plan.arms if arm.variant):
        yield "Variants", ", ".join(variants)
    for setting in plan.settings:
        if setting.sampled:
            low, high = (plan.worded(setting, end) for end in setting.sampled)
            yield "Sampled", f"{setting.path} from {low} to {high} ({plan.method})"
        else:
            values = dict.fromkeys(as_text(arm.settings[setting.path]) for arm in plan.arms)
            yield "Varied", f"{setting.path} = {', '.join(values)}"
    if study.forked:
        yield "Fork", study.forked
    yield "Seeds", f"{record.seed} to {record.seed + record.replications - 1}, in every arm"
    if record.precision:
        yield "Precision sought", f"{record.precision:g}"
    if record.plugins:
        yield "Plug-ins", ", ".join(plugin.path for plugin in record.plugins)
    yield "Fought with", f"battlesim {record.version}"
    yield "Hash of the inputs", record.hash


def _commands(study: Study, found: Explanation | None, folder: str) -> Iterator[tuple[str, str]]:
    """None of them runs the folder's own code."""
    record = study.record
    folder = f"./{folder}" if folder.startswith("-") else folder
    plugins = [word for plugin in record.plugins for word in ("--plugin", plugin.path)]

    def command(verb: str, *more: str) -> str:
        return shlex.join(["battlesim", verb, folder, *more, *plugins])

    yield "Make this report again, replaying more of its battles", command("report")
    arm = found.arm if found else record.plan.arms[0].name
    seed = found.typical.seed if found and found.typical else record.seed
    yield (
        "Fight one of its battles again, and check it against its stored row",
        command("run", "--arm", arm, "--seed", str(seed)),
    )
    if found:
        pair = "--arm", arm, "--against", found.against, "--replay", "pair.html"
        yield "Watch a pair of battles side by side", command("explain", *pair)
