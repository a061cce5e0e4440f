"""A game as a scenario file. It carries its map and its rules, so it can be moved or sent."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from textwrap import indent
from typing import Any

from battlesim.core.orders import Place
from battlesim.core.play import Play
from battlesim.inputs.entries import Entries, Origin, written
from battlesim.inputs.files import Files
from battlesim.inputs.limits import MEGABYTE
from battlesim.inputs.quantities import Clock
from battlesim.inputs.yaml_text import yaml_text
from battlesim.scenario import library
from battlesim.scenario.carried_files import BESIDE
from battlesim.scenario.handing_back import Metres
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.rulebooks import RulesDraft
from battlesim.scenario.scenario import Scenario
from battlesim.scenario.snapshot import Archive, respelt
from battlesim.scenario.stored_variants import stored_rulebook

_MOST_CARRIED = MEGABYTE // 4  # A larger file would slow every reading, so it is kept beside.
_ORIGIN = Origin("the game")
_DEGREE_PLACES = 7  # A centimetre.


def map_of(scenario: Scenario) -> LoadedMap:
    """Its map, with the projection."""
    return scenario._draft.read_map()


def position(place: Place, loaded_map: LoadedMap) -> Any:
    """A place as a scenario file would have it."""
    if place.name is not None:
        return place.name
    at = Metres.of(place.at, loaded_map.projection).as_written()
    if isinstance(at, list):
        return [int(metres) if metres == int(metres) else metres for metres in at]
    return {axis: round(degrees, _DEGREE_PLACES) for axis, degrees in at.items()}


def with_play(
    scenario: Scenario, play: Play | None, added: Mapping[str, Any] | None = None
) -> Scenario:
    """The scenario with another `game`, and with the `added` orders that this gives.

    The orders that only the former game gave are taken out, so None leaves the battle as written.
    """
    draft = scenario._draft.copy()
    draft.entries = draft.entries.without("game").changed("orders", _orders(scenario, play, added))
    if play is not None:
        draft.entries.put("game", written(_game(scenario, play), _ORIGIN), _ORIGIN)
    return Scenario(draft, {})


def _orders(scenario: Scenario, play: Play | None, added: Mapping[str, Any] | None) -> Entries:
    before, given = (dict(each.given) if each else {} for each in (scenario.setup.play, play))
    orders = scenario._draft.entries.get("orders") or Entries(_ORIGIN)
    orders = orders.without(*(name for name in before if name not in given))
    for name, entry in (added or {}).items():
        if name in given:
            orders.put(name, written(entry, _ORIGIN), _ORIGIN)
    return orders


def _game(scenario: Scenario, play: Play) -> dict[str, Any]:
    def time(t: int) -> str:
        return str(Clock(scenario.setup.start + t))

    drafts = {name: None for played in play.played for name in played.drafts}
    game = {
        "seed": play.seed,
        "clock": time(play.clock),
        "played": {played.commander: time(played.since) for played in play.played},
        "drafts": drafts | dict(play.sent_for),
        "given": {name: time(t) for name, t in play.given},
        "letters": {
            each.name: {"from": each.sender, "to": each.to, "sent": time(each.sent)}
            | {"text": each.text}
            for each in play.letters
        },
        "moves": {
            ride.name: {"by": ride.commander, "sent": time(ride.sent)}
            | ({"to": position(ride.to, map_of(scenario))} if ride.to else {})
            for ride in play.rides
        },
        "stops": [time(t) for t in play.stops],
    }
    return {key: value for key, value in game.items() if value not in ({}, [])}


class SavedText:
    """Writes one game again and again. What no move changes is laid out only once."""

    def __init__(self, scenario: Scenario, build: str) -> None:
        self._scenario, self._build, archive = scenario, build, Archive()
        snapshot = archive.snapshot(scenario)
        self._files = {
            name: b64decode(archive.contents[key]) for name, key in snapshot["files"].items()
        }
        fixed = respelt(snapshot["scenario"])
        fixed["rules"], named = _rules(scenario)
        self._files |= named
        self._head = yaml_text({k: v for k, v in fixed.items() if k not in ("orders", "game")})
        self._carried: dict[str, tuple[str, dict[str, bytes]]] = {}

    def files(self, play: Play, added: Mapping[str, Any], path: Path) -> dict[Path, bytes]:
        """The file at `path`, after any that it names beside it."""
        if path.stem not in self._carried:
            self._carried[path.stem] = self._carry(path.stem)
        carried, beside = self._carried[path.stem]
        text = (
            f"# A saved game. `battlesim play` goes on with it; `battlesim run` with "
            f"`--seed {play.seed}` fights the same battle.\n"
            + self._head
            + yaml_text({"orders": _orders(self._scenario, play, added)})
            + "game:\n"
            + indent(
                yaml_text({"build": self._build} | _game(self._scenario, play)) + carried, "  "
            )
        )
        return {path.with_name(name): data for name, data in beside.items()} | {path: text.encode()}

    def _carry(self, stem: str) -> tuple[str, dict[str, bytes]]:
        carried, beside = {}, {}
        for name, content in self._files.items():
            if len(content) > _MOST_CARRIED:
                carried[name] = f"{stem}-{sha256(content).hexdigest()[:12]}{BESIDE}"
                beside[carried[name]] = content
            else:
                carried[name] = b64encode(content).decode()
        return yaml_text({"carried": carried}) if carried else "", beside


def _rules(scenario: Scenario) -> tuple[str, Mapping[str, bytes]]:
    """A shipped rulebook is named. Any other is carried."""
    rules = scenario._draft.read_rules()
    if rules.name in library.rulebooks():
        shipped = RulesDraft.read(rules.name, Origin("rules"), Files())
        if shipped.sections == rules.sections:
            return rules.name, {}
    return stored_rulebook(rules)
