"""A table's plain battles as scenario files, to be watched and edited like any other."""

import io
import json
import re

from ruamel.yaml import YAML

from battlesim.inputs.names import keyword
from battlesim.scenario.library import SCENARIO_FILE
from battlesim.studies.backtest.battle_table import BattleTable
from battlesim.studies.backtest.plain_battle import MAP_FILE, plain_battle

_LONGEST_NAME = 40


def scenario_files(table: BattleTable) -> dict[str, bytes]:
    """Each file's content, by its path. Each row has a folder, such as `31-marengo`."""
    yaml = YAML()
    yaml.default_flow_style, yaml.width = None, 100
    yaml.representer.ignore_aliases = lambda data: True
    width, files = len(str(len(table.battles))), {}
    for number, battle in enumerate(table.battles, 1):
        words = re.findall(r"[^\W_]+", keyword(battle.name)[:_LONGEST_NAME])
        folder = "-".join([f"{number:0{width}}", *words])
        plain, text = plain_battle(battle.situation), io.StringIO()
        text.write(
            f"# A plain battle. One man here stands for {plain.scale:.3g}, "
            f"and one hour for {plain.clock:.3g}.\n"
        )
        yaml.dump(plain.scenario | {"name": f"{battle.name}, as a plain battle"}, text)
        files[f"{folder}/{SCENARIO_FILE}"] = text.getvalue().encode()
        files[f"{folder}/{MAP_FILE}"] = json.dumps(plain.ground).encode()
    return files
