"""What the user docs show, and the product offers, as lines of text.

`python -m tests.release.promises` adds the new ones to `promised.txt`. It never removes one: see
docs/internals/development.md.
"""

import configparser
import csv
import inspect
import json
import re
from contextlib import chdir
from dataclasses import fields
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin
from unittest import mock

import pyarrow.parquet as pq
import typer
from pydantic import BaseModel

import battlesim
import battlesim.extend
from battlesim.cli.app import app
from battlesim.core import errors, plugins, records, result, units
from battlesim.core.protocols import field, ground, picture
from battlesim.core.protocols.systems import Calibration
from battlesim.game import inbox, order_book
from battlesim.scenario.doctrines import doctrine_names
from battlesim.scenario.format.schema import ScenarioSpec
from battlesim.studies import results
from battlesim.studies.backtest import scores
from battlesim.studies.explain import explanation
from battlesim.studies.plan.design import StudyFile
from battlesim.studies.stats import intervals, summary
from tests.pages import ROOT, own_plugins, typed
from tests.release.test_words import WORDS
from tests.studies.ford import DELAY, write_ford

PROMISED = Path(__file__).with_name("promised.txt")
FORMAT_1 = Path(__file__).with_name("format-1")

_PUBLIC = battlesim, battlesim.extend
_HOMES = errors, field, ground, picture, records, result, units
_HOMES += explanation, intervals, results, summary, scores, inbox, order_book
"""Of the types that users read but cannot import."""
_BY_NAME = {
    *("sides", "units", "objectives", "men", "features", "wins", "casualties", "settings"),
    *("ten_minutes", "fates", "arms", "battles", "rulebooks", "studies", "tables"),
}
"""A mapping under one of these keys is keyed by the names of things."""
_SAMPLE = f"""\
scenario: ford.yaml
sample: {{method: sobol-indices, points: 4, ranges: {{{DELAY}: [0, 60]}}}}
"""
_PRINTING = {
    "check": "check village-assault",
    "run": "run ford.yaml --set sides.french.courier_loss=0.6 --set orders.attack.sent=6:05 "
    "--seed 1 --fork-at 06:00 --odds -n 40",
    "study": f"study ford.yaml --vary {DELAY}=0,20,2h --fork-at 06:00 -n 4 --out kept",
    "study of a sample": "study sample.yaml -n 1",
    "explain": "explain kept",
    "backtest": f"backtest '{FORMAT_1}/battles.csv' -n 2",
    "backtest of several": f"backtest '{FORMAT_1}/battles.csv' -n 1 --rules calibrated,simplicity",
}
_SHOWN_IN = {
    "json run": "python command explaining victory",
    "json study": "studies explaining",
    "json explain": "explaining",
    "json backtest": "backtest",
    "json check": "maps",
    "key scenario": "scenario command values maps victory",
    "key study": "studies",
    "key calibration": "rulebooks/calibrated",
}
"""The reference pages that give the keys of each."""


def documented():
    """Each row of the Python page: a type or None, and its members or the calls."""
    page = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    heading = None
    for first, second in re.findall(r"^\| (.*?) \|(.*?)\|", page, re.MULTILINE):
        if first in ("Call", "Type", "Optional", "Path", "Value", "Word"):
            heading = first
        elif heading == "Call":
            yield None, re.findall(r"`(\w+)(\(.*?\))`", first)
        elif heading == "Type":
            yield first.strip("`*"), re.findall(r"`(\w+)(\(.*?\))?`", second)


def named(name):
    """The function or the class that docs/reference/python.md calls so."""
    return next(getattr(home, name) for home in (*_PUBLIC, *_HOMES) if hasattr(home, name))


def python():
    """A member or an argument that the page lists, and the code lacks, is left out."""
    yield from (f"name {module.__name__}.{name}" for module in _PUBLIC for name in module.__all__)
    for owner, members in documented():
        for name, arguments in members:
            if owner is None:
                yield from _signature(name, named(name), arguments)
            elif _has(named(owner), name):
                yield f"member {owner}.{name}"
                if arguments:
                    yield from _signature(f"{owner}.{name}", getattr(named(owner), name), arguments)
    for kind, protocol, of_the_class in (
        ("command", battlesim.extend.CommandSystem, ["schema"]),
        ("combat", battlesim.extend.CombatSystem, ["schema"]),
        ("doctrine", battlesim.extend.Doctrine, []),
    ):
        methods = [name for name, _ in inspect.getmembers(protocol, inspect.isfunction)]
        needed = sorted(name for name in (*methods, *of_the_class) if not name.startswith("_"))
        yield f"plug-in {kind} needs only {' '.join(needed)}"


def _has(kind, name):
    annotated = any(name in vars(base).get("__annotations__", ()) for base in kind.__mro__)
    return annotated or hasattr(kind() if kind is battlesim.InputError else kind, name)


def _signature(label, function, listed):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty]
    yield f"call {label} needs only ({', '.join(required)})"
    names = re.findall(r"\w+", listed)
    by_place = re.findall(r"\w+", listed.partition("*")[0])
    for place, parameter in enumerate(parameters, 1):
        if parameter.name in names:
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"call {label} takes {parameter.name}{default}"
        if parameter.name in by_place and parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"call {label} takes {parameter.name} in place {place}"


def command_line():
    group = typer.main.get_command(app)
    for name, command in {"battlesim": group, **group.commands}.items():
        required = [
            p.opts[0] if p.param_type_name == "option" else "ARGUMENT"
            for p in command.params
            if p.required
        ]
        yield f"command {name} needs only ({' '.join(required)})"
        for option in (p for p in command.params if p.param_type_name == "option"):
            for flag in option.opts:
                yield f"command {name} takes {flag}{'' if option.is_flag else ' VALUE'}"
                if option.multiple:  # Letting a flag repeat breaks no promise.
                    yield f"command {name} takes {flag} VALUE..."
                if option.default is not None and not option.is_flag:
                    default = ",".join(option.default) if option.multiple else option.default
                    yield f"command {name} takes {flag}, by default {default}"


def log_fields():
    """The keys of each kind of line."""
    kinds = [kind for kind in vars(records).values() if isinstance(getattr(kind, "kind", 0), str)]
    return {kind.kind: set(kind(*(0 for _ in fields(kind))).as_json()) for kind in kinds}


def formats():
    yield from (f"log {kind}.{key}" for kind, keys in log_fields().items() for key in keys)
    yield from _keys("key scenario", ScenarioSpec)
    yield from _keys("key study", StudyFile)
    yield from _keys("key calibration", Calibration)
    with own_plugins():
        for kind in "command", "movement", "combat":
            for name in plugins.names(kind):
                yield from _keys(f"key {kind}:{name}", plugins.find(kind, name).schema)


def _keys(path, shape, within=()):
    """Each key under `path`, and each word that one takes."""
    if get_origin(shape) is Literal:
        yield from (f"{path} = {word}" for word in get_args(shape))
    elif not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        for part in get_args(shape):
            yield from _keys(path, part, within)
    elif shape not in within:
        shape.model_rebuild()
        yield path
        for name, about in shape.model_fields.items():
            yield (key := f"{path}.{about.alias or name}")
            yield from _keys(key, about.annotation, (*within, shape))


def shipped():
    listed = json.loads(typed("battlesim list --json").out)
    for kind, names in (listed | {"doctrines": doctrine_names()}).items():
        yield from (f"shipped {kind} {name}" for name in names if "." not in name)
    for name, battle in listed["battles"].items():
        yield from (f"shipped variants {name} {variant}" for variant in battle["variants"])
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    yield from (f"extra {name}" for name in config["options.extras_require"] if name != "dev")


def outputs():
    """The keys of `--json`, and the columns of what a study stores."""
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        mock.patch("battlesim.report.study.page.write_report", lambda *_: []),
    ):
        write_ford(Path())
        Path("sample.yaml").write_text(_SAMPLE)
        for label, line in _PRINTING.items():
            said = typed(f"battlesim {line} --json")
            assert said.status == 0, said.err
            yield from _paths(f"json {label.split()[0]} ", json.loads(said.out))
        yield from (f"column runs {name}" for name in pq.read_table("kept/runs").column_names)
        with Path("kept/summary.csv").open(newline="") as table:
            yield from (f"column summary.csv {name}" for name in next(csv.reader(table)))
        stored = json.loads(Path("kept/study.json").read_text()).keys()
        yield from (f"stored {key}" for key in stored & {"format", "version", "build", "hash"})


def _paths(path, value, by_name=False):
    if isinstance(value, list):
        for item in value:
            yield from _paths(f"{path}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield (inner := f"{path}.{'*' if by_name else key}")
            if key != "records":  # Lines of the log, of whatever kinds today's battles give.
                yield from _paths(inner, item, not by_name and key in _BY_NAME)


def words():
    for name, kind in WORDS.items():
        yield from (f"word {name} = {word}" for word in get_args(kind))


@cache
def _text(*patterns):
    pages = (page for pattern in patterns for page in sorted(ROOT.glob(pattern)))
    return "\n".join(page.read_text(encoding="utf-8") for page in pages)


@cache
def _words_in_code(text):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"```.*?```|`.*?`", text, re.DOTALL))))


def is_shown(offer):
    """Whether a user could have learnt of it from the docs. Names, calls and flags always are."""
    manual = _text("README.md", "docs/guide/*.md", "docs/reference/**/*.md", "models/**/*.md")
    kind, subject, *rest = re.split(r"[ .]", offer)
    keys = {key.removesuffix("[]") for key in rest} - {"", "*", "="}
    if pages := _SHOWN_IN.get(f"{kind} {subject}"):
        text = _text(*(f"docs/reference/{page}.md" for page in pages.split()))
        return keys <= _words_in_code(text)
    if kind == "json":
        return False
    if kind == "key":  # A number of a rule system, which is shown as an override.
        path = ".".join([subject.partition(":")[0], *rest])
        return not rest or bool(re.search(rf"{re.escape(path)}\b", manual))
    if kind == "log":
        rows = _text("docs/reference/command.md").partition("## The log")[2].splitlines()
        row = next((row for row in rows if f"`{subject}`" in row), "")
        return keys <= {"t", "kind", *_words_in_code(row.rpartition("` |")[2])}
    return kind != "shipped" or rest[-1] in _words_in_code(manual)


def offered():
    return {*python(), *words(), *command_line(), *formats(), *shipped(), *outputs()}


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


def broken(promises, offers):
    """A key cannot be looked for in a list that today's battles left empty, or in a null."""
    filled = {offer.rpartition(".")[0] for offer in offers if offer.startswith("json ")}
    return sorted(
        promise
        for promise in promises - offers
        if not promise.startswith("json ") or promise.rpartition(".")[0] in filled
    )


if __name__ == "__main__":
    old = promised()
    new = sorted(filter(is_shown, offered() - old))
    PROMISED.write_text("".join(f"{line}\n" for line in sorted([*old, *new])), encoding="utf-8")
    print(*new, f"{len(new)} added to {PROMISED.name}", sep="\n")
