"""`battlesim list`: what comes with the package."""

import csv
from pathlib import Path
from typing import Any

from battlesim.cli.options import JsonOption, print_json


def list_models(as_json: JsonOption = False) -> None:
    """List the shipped battles, variants, rulebooks and studies."""
    shipped = _shipped()
    if as_json:
        print_json(shipped)
        return
    width = max((len(name) for models in shipped.values() for name in models), default=0)
    print("Battles")
    for name, battle in shipped["battles"].items():
        print(f"  {name:{width}}  {battle['name']}")
        if battle["variants"]:
            print(f"  {'':{width}}    variants: {', '.join(battle['variants'])}")
    print("\nRulebooks")
    for name, book in shipped["rulebooks"].items():
        print(f"  {name:{width}}  {book['title']}")
        if book["author"]:
            print(f"  {'':{width}}    source: {book['author']}")
    print("\nTables of real battles, for backtest")
    for name, table in shipped["tables"].items():
        print(f"  {name:{width}}  {table['battles']} battles")
    print("\nStudies")
    for name, study in shipped["studies"].items():
        print(f"  {name:{width}}  of {study['scenario']}")


def _rows(table: Path) -> int:
    with table.open(encoding="utf-8", newline="") as file:
        return sum(1 for _ in csv.DictReader(file))


def _shipped() -> dict[str, dict[str, Any]]:
    """What is shipped, from the files' top keys: no map is opened, no rule system imported."""
    from battlesim.inputs.yaml_file import read_yaml
    from battlesim.scenario import library

    battles, rulebooks, studies = (
        {name: read_yaml(path) for name, path in files.items()}
        for files in (library.battles(), library.rulebooks(), library.studies())
    )
    return {
        "battles": {
            name: {"name": battle.get("name", name), "variants": list(battle.get("variants") or ())}
            for name, battle in battles.items()
        },
        "rulebooks": {
            name: {"title": book.get("title", name), "author": book.get("author", "")}
            for name, book in rulebooks.items()
        },
        "studies": {name: {"scenario": study["scenario"]} for name, study in studies.items()},
        "tables": {name: {"battles": _rows(path)} for name, path in library.tables().items()},
    }
