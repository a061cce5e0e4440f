"""What the page says."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from battlesim.core.errors import InputError
from battlesim.core.measures import clock
from battlesim.core.setup import Annotation
from battlesim.core.wording import capital
from battlesim.inputs.entries import as_text
from battlesim.report.shell import command
from battlesim.report.study import explanation_text as words
from battlesim.report.study.findings import findings
from battlesim.report.study.page.evidence import Evidence
from battlesim.report.study.page.names import plain, sampled_values
from battlesim.report.study.story_text import story_text
from battlesim.studies import Study
from battlesim.studies.explain.explanation import Explanation
from battlesim.studies.explain.subject import WINNER
from battlesim.studies.plan.arms import Arm, Plan
from battlesim.studies.plan.given import in_words
from battlesim.studies.stats import formatting
from battlesim.studies.store.files import CHARTS

_MOST_ARMS, _MOST_FAILURES = 100, 10


def context(study: Study, evidence: Evidence, folder: str | None) -> dict[str, Any]:
    """The template's values. `folder` is a bare name, so that the page shows no private path."""
    plan, found = study.manifest.plan, evidence.explanation
    spoken = partial(plain, plan)
    shown = [summary for summary in study.arms.values() if summary.arm.point is None][:_MOST_ARMS]
    return {
        "title": plan.title,
        "heading": capital(study.heading.removeprefix(f"{plan.title} ")),
        "findings": [spoken(finding) for finding in findings(study)],
        "caveat": study.caveat,
        "warnings": [spoken(warning) for warning in study.warnings],
        "failures": study.failures[:_MOST_FAILURES],
        "failed": len(study.failures),
        "tables": formatting.grids(
            study.tally, shown, lambda summary: _row_name(plan, summary.arm)
        ),
        "arms_left_out": len(plan.arms) - len(shown),
        "why": found and _why(found),
        "design": list(_design(study)),
        "annotations": _annotations(study),
        "commands": [] if folder is None else list(_commands(study, evidence, folder)),
        "is_kept": folder is not None,
        "charts": CHARTS,
    }


def _row_name(plan: Plan, arm: Arm) -> str:
    is_unmarked = arm.name != "baseline" and any(other.baseline == arm.name for other in plan.arms)
    return plain(plan, arm.name) + " (baseline)" * is_unmarked


def _why(found: Explanation) -> dict[str, Any]:
    plan, pair = found.study.manifest.plan, found.typical
    spoken = partial(plain, plan)
    arm = found.study.arms[found.arm].arm
    return {
        "arm": spoken(found.arm),
        "point": spoken(", ".join(sampled_values(plan, arm))),
        "against": spoken(found.against),
        "paragraphs": [*map(spoken, (" ".join(story_text(found)), *words.summary(found)))],
        "caution": words.CAUTION if found.replayed[found.main] else None,
        "choice": pair and spoken(words.choice(found, pair)),
        "days": [
            (capital(spoken(arm)), [(clock(plan.start, line.t), line.text) for line in lines])
            for arm, lines in (words.sequels(found, pair) if pair else {}).items()
        ],
    }


def _annotations(study: Study) -> list[Annotation]:
    """The sources and notes of the scenario, and those that its variants add."""
    found: list[Annotation] = []
    for arm in {arm.variant: arm for arm in study.manifest.plan.arms}.values():
        with suppress(InputError):  # A plug-in is missing, and the report says so.
            found += study.scenario(arm.name).setup.annotations
    return list(dict.fromkeys(found))


def _design(study: Study) -> Iterator[tuple[str, str]]:
    manifest, plan = study.manifest, study.manifest.plan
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
    for dispute in plan.drawn:
        yield "Disputed", f"{dispute.path}: {dispute}"
    if study.forked:
        yield "Fork", study.forked
    if plan.given:
        last = manifest.seed + manifest.seeds_tried - 1
        yield "Seeds", f"Those from {manifest.seed} to {last} that have {in_words(plan.given)}"
        yield "Control", study.pairing
    else:
        arms = "as far as each arm needed" if manifest.counts else "in every arm"
        yield "Seeds", f"{manifest.seed} to {manifest.seeds[-1]}, {arms}"
    if manifest.precision:
        yield "Precision sought", f"{manifest.precision:g}"
    if manifest.plugins:
        yield "Plug-ins", ", ".join(plugin.path for plugin in manifest.plugins)
    yield "Fought with", str(manifest.build)
    yield "Hash of the inputs", manifest.hash


def _commands(study: Study, evidence: Evidence, folder: str) -> Iterator[tuple[str, str]]:
    """Commands that reproduce the study, each with its purpose. None runs its stored plug-ins."""
    manifest, found = study.manifest, evidence.explanation
    plugins = [word for plugin in manifest.plugins for word in ("--plugin", plugin.path)]

    def typed(verb: str, *more: object) -> str:
        return command(verb, folder, *more, *plugins)

    if manifest.command:
        size: tuple[object, ...] = ("--precision", manifest.precision) if manifest.precision else ()
        size += ("-n", manifest.cap or manifest.replications)
        yield (
            "It was asked for so, with its own files",
            command("study", *manifest.command, *size, *plugins),
        )
    if not manifest.measures:
        yield (
            "Fight all of it again, from the folder alone",
            command("study", f"./{folder}", "--out", f"./{folder}-again", *plugins),
        )
    yield "Make this report again, replaying more of its battles", typed("report")
    arm = found.arm if found else manifest.plan.arms[0].name
    seed = (
        found.typical.seed if found and found.typical else next(iter(manifest.seeds), manifest.seed)
    )
    yield (
        "Fight one of its battles again, and check it against its stored row",
        typed("run", "--arm", arm, "--seed", seed),
    )
    if found:
        # Which pair is typical depends on how many are replayed.
        pair: tuple[object, ...] = (
            "--arm",
            arm,
            "--against",
            found.against,
            "--pairs",
            evidence.pairs,
        )
        outcome = found.asked.name if found.asked else WINNER
        pair += ("--outcome", outcome) if study.tally.named else ()
        yield (
            f"Watch {'the typical' if found.typical else 'a'} pair, of seed {seed}, side by side",
            typed("explain", *pair, "--replay", "pair.html"),
        )
