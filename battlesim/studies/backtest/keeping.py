"""A table's plain battles as scenario files, to be watched and edited like any other."""

import io
import json
import re
from pathlib import Path

from ruamel.yaml import YAML

from battlesim.core.errors import InputError, Problem
from battlesim.inputs.names import keyword
from battlesim.scenario.library import SCENARIO_FILE
from battlesim.studies.backtest.battle_table import BattleTable
from battlesim.studies.backtest.plain_battle import MAP_FILE, plain_battle

_LONGEST_NAME = 40


def write_scenarios(table: BattleTable, folder: Path) -> None:
    """A folder for each row, such as `31-marengo`. One that is there already is never touched."""
    width = len(str(len(table.battles)))
    homes = []
    for number, battle in enumerate(table.battles, 1):
        words = re.findall(r"[^\W_]+", keyword(battle.name)[:_LONGEST_NAME])
        homes.append(folder / "-".join([f"{number:0{width}}", *words]))
    if taken := next((home for home in homes if home.exists()), None):
        raise InputError(Problem("is there already; choose another folder", str(taken)))
    yaml = YAML()
    yaml.default_flow_style, yaml.width = None, 100
    yaml.representer.ignore_aliases = lambda data: True
    for home, battle in zip(homes, table.battles, strict=True):
        plain, text = plain_battle(battle.situation), io.StringIO()
        text.write(
            f"# A plain battle. One man here stands for {plain.scale:.3g}, "
            f"and one hour for {plain.clock:.3g}.\n"
        )
        yaml.dump(plain.scenario | {"name": f"{battle.name}, as a plain battle"}, text)
        try:
            home.mkdir(parents=True)
            (home / SCENARIO_FILE).write_text(text.getvalue(), encoding="utf-8")
            (home / MAP_FILE).write_text(json.dumps(plain.ground), encoding="utf-8")
        except OSError as error:
            raise InputError(Problem(f"cannot be written: {error.strerror}", str(home))) from None
