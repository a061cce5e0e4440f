"""A table's plain battles as scenario files, to be watched and edited like any other."""

import io
import json
import re
from collections.abc import Mapping
from itertools import islice

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from battlesim.inputs.names import keyword
from battlesim.scenario.library import SCENARIO_FILE, rulebooks
from battlesim.studies.backtest.battle_table import BattleTable
from battlesim.studies.backtest.edges import Edge
from battlesim.studies.backtest.plain_battle import MAP_FILE, plain_battle
from battlesim.studies.backtest.trials import PlainScenario

_LONGEST_NAME = 40
_MOST_VARIANTS = 1000  # As many as a scenario may have.


def scenario_files(table: BattleTable, rules: str, edges: Mapping[int, Edge]) -> dict[str, bytes]:
    """Each file's content, by its path. Each row has a folder, such as `31-marengo`.

    What is drawn for a seed in `edges` is a variant, such as `seed 16`. Only a shipped rulebook is
    named in the files.
    """
    yaml = YAML()
    yaml.default_flow_style, yaml.width = None, 100
    yaml.representer.ignore_aliases = lambda data: True
    width, files = len(str(len(table.battles))), {}
    for number, battle in enumerate(table.battles, 1):
        words = re.findall(r"[^\W_]+", keyword(battle.name)[:_LONGEST_NAME])
        folder = "-".join([f"{number:0{width}}", *words])
        ruled = PlainScenario.of(battle.situation, rules, {})
        plain = plain_battle(battle.situation, ruled.scenario.rulebook.calibration.form > 0)
        data = plain.scenario | {"name": f"{battle.name}, as a plain battle"}
        if rules in rulebooks():
            data["rules"] = rules
        if ruled.is_open and edges:
            drawn = islice(edges.items(), _MOST_VARIANTS)
            data["variants"] = {f"seed {n}": _block(ruled.overrides(edge)) for n, edge in drawn}
        text = io.StringIO()
        text.write(
            f"# A plain battle. One man here stands for {plain.scale:.3g}, "
            f"and one hour for {plain.clock:.3g}.\n"
        )
        yaml.dump(data, text)
        files[f"{folder}/{SCENARIO_FILE}"] = text.getvalue().encode()
        files[f"{folder}/{MAP_FILE}"] = json.dumps(plain.ground).encode()
    return files


def _block(mapping: Mapping[str, object]) -> CommentedMap:
    """A key to a line. In braces, a key with spaces might be folded, which YAML cannot read."""
    block = CommentedMap(mapping)
    block.fa.set_block_style()
    return block
