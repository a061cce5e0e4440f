"""The order of battle: the chain of command checked, and staff settings inherited down it."""

from dataclasses import replace
from itertools import islice

from battlesim.core.errors import unknown
from battlesim.core.measures import Point
from battlesim.core.setup import Arrival, Force, Sector, Staff
from battlesim.core.words import ARTILLERY, CAVALRY
from battlesim.inputs.entries import Keys
from battlesim.inputs.names import Spellings
from battlesim.scenario.doctrines import doctrine_names, load_doctrines
from battlesim.scenario.format.schema import FOR_HEADQUARTERS, FOR_UNITS, ForceSpec, StaffSpec
from battlesim.scenario.resolve.context import Reading
from battlesim.scenario.resolve.deployment import deployed
from battlesim.scenario.resolve.force_names import ForceNames
from battlesim.scenario.resolve.turnout import turned_out

MEN_PER_GUN = 20
"""Ours: the gunners and drivers of a battery that gives no `men`."""

DEEPEST_COMMAND = 100
_TOO_DEEP = DEEPEST_COMMAND + 1

_STAFF = frozenset(StaffSpec.model_fields)


class Forces:
    """A scenario's forces. `by_name` lacks any whose place in the chain of command is in doubt."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._specs = reading.spec.forces
        self.names = ForceNames(reading.entries["forces"])
        self.staffs = {
            side: self._staff(Staff(), spec, ["sides", side])
            for side, spec in reading.spec.sides.items()
        }
        self.by_name: dict[str, Force] = {}
        self._placed: dict[str, Point] = {}
        self._turnouts: dict[str, float] = {}
        """Each force's own, times those of its superiors and its side."""
        chains = {
            name: list(islice(self.names.upward(name), _TOO_DEEP + 1)) for name in self._specs
        }
        for name in sorted(chains, key=lambda name: len(chains[name])):
            self._add(name, chains[name])
        self._commands: dict[str, list[Force]] = {}
        for name, force in self.by_name.items():
            for above in chains[name]:
                self._commands.setdefault(above, []).append(force)
        self.complete = len(self.by_name) == len(reading.entries["forces"])
        if self.complete:
            self._check_sides()

    def named(self, name: str, keys: Keys) -> Force | None:
        """The force that `name` means. If none, that has been noted."""
        found = self.names.meanings(name)
        if len(found) > 1:
            self._reading.wrong(keys, f"{name!r} is ambiguous; write {' or '.join(found)}")
        elif not found:
            self._reading.unknown(keys, "force", name, self._specs, "forces")
        return self.by_name.get(found[0]) if len(found) == 1 else None

    def under(self, top: Force) -> list[Force]:
        """A force and all that it commands."""
        return self._commands[top.name]

    def deployed(self) -> tuple[Force, ...]:
        """Every force, in order of name, placed and turned out. There must be no errors."""
        forces = turned_out(self.by_name, self._turnouts)
        at = deployed(forces, self._placed, self._reading.loaded_map.map)
        return tuple(replace(forces[name], at=at[name]) for name in sorted(forces))

    def _add(self, name: str, chain: list[str]) -> None:
        reading, spec, keys = self._reading, self._specs[name], ["forces", name]
        if spec.arm == "hq":
            self._refuse(spec, FOR_UNITS, keys, "a headquarters has no troops of its own")
        else:
            self._check_unit(spec, keys)
        if spec.at is not None:
            self._placed[name] = reading.position(spec.at, [*keys, "at"]).at
        arrives = None
        if spec.arrives:
            t = reading.time(spec.arrives.earliest, [*keys, "arrives"])
            arrives = Arrival(max(t, 0), spec.arrives.chance)
        stays_until = reading.time_if_any(spec.stays_until, [*keys, "stays_until"])
        parent = self._parent(name, chain) if spec.parent else None
        side = parent.side if parent else None if spec.parent else self._own_side(name)
        if side is None:
            return
        inherited, army = parent.facing if parent else None, reading.spec.sides[side]
        above = self._turnouts[parent.name] if parent else army.turnout
        self._turnouts[name] = above * spec.turnout
        effectiveness = parent.effectiveness if parent else army.effectiveness or 1.0
        self.by_name[name] = Force(
            name,
            side,
            parent.name if parent else None,
            spec.arm,
            at=(0.0, 0.0),
            staff=self._staff(parent.staff if parent else self.staffs[side], spec, keys),
            men=spec.guns * MEN_PER_GUN if spec.men is None else spec.men,
            guns=spec.guns,
            horse=spec.horse,
            traits=frozenset(spec.traits),
            quality=spec.quality,
            leader=spec.leader,
            facing=inherited if spec.facing is None else spec.facing % 360,
            formation=spec.formation,
            arrives=arrives,
            break_point=spec.break_point,
            decisive=spec.decisive,
            stays_until=stays_until,
            effectiveness=spec.effectiveness or effectiveness,
            fatigue=spec.fatigue or (parent.fatigue if parent else "fresh"),
            sector=self._sector(spec, [*keys, "sector"]),
            contingent=spec.contingent or (parent.contingent if parent else None),
        )

    def _sector(self, spec: ForceSpec, keys: Keys) -> Sector | None:
        if spec.sector is None:
            return None
        return Sector(self._reading.position(spec.sector.at, [*keys, "at"]).at, spec.sector.within)

    def _own_side(self, name: str) -> str | None:
        spec, keys = self._specs[name], ["forces", name]
        if spec.arm != "hq":
            self._reading.wrong(keys, "a unit needs a `parent`: the headquarters that commands it")
        elif spec.side is None:
            self._reading.wrong(keys, "a headquarters needs a `side`, or else a `parent`")
        elif self._reading.entry("sides", side := self._side(spec.side), [*keys, "side"]):
            return side
        return None

    def _side(self, typed: str) -> str:
        return self._reading.side_names.of(typed)

    def _parent(self, name: str, chain: list[str]) -> Force | None:
        spec, keys, wrong = self._specs[name], ["forces", name, "parent"], self._reading.wrong
        if self.names.parent(chain[-1]) == name:
            if name == min(chain):
                wrong(keys, f"the chain of command runs in a circle: {' -> '.join([*chain, name])}")
            return None
        if len(chain) >= _TOO_DEEP:
            wrong(keys, f"the chain of command is more than {DEEPEST_COMMAND} deep")
            return None
        parent = self.named(str(spec.parent), keys)
        if parent and parent.arm != "hq":
            wrong(keys, f"{parent.name!r} is a unit; a parent must have `arm: hq`")
            return None
        if parent and spec.side and self._side(spec.side) != parent.side:
            cause = f"its parent {parent.name!r} is of the side {parent.side!r}, not {spec.side!r}"
            wrong(["forces", name, "side"], cause)
        return parent

    def _refuse(self, spec: ForceSpec, unfit: tuple[str, ...], keys: Keys, cause: str) -> None:
        """Note each `unfit` key that is given. 0 or false is as good as absent, but for staff."""
        given = spec.model_fields_set
        for key in unfit:
            if key in given and (getattr(spec, key) or key in _STAFF):
                self._reading.wrong([*keys, key], cause)

    def _check_unit(self, spec: ForceSpec, keys: Keys) -> None:
        self._refuse(spec, FOR_HEADQUARTERS, keys, "this is for a headquarters, not for a unit")
        wrong, arm = self._reading.wrong, spec.arm
        if arm in ARTILLERY and not spec.guns:
            wrong([*keys, "guns"], "artillery needs `guns`")
        elif spec.men == 0 or (spec.men is None and arm not in ARTILLERY):
            wrong([*keys, "men"], "a unit needs `men`; to leave it out, set the whole unit to null")
        elif spec.men is not None and spec.guns > spec.men:
            wrong([*keys, "guns"], f"{spec.men:,} men cannot serve {spec.guns:,} guns")
        if spec.horse and arm != "mixed":
            wrong([*keys, "horse"], f"only a `mixed` unit has a mounted part, and this is {arm}")
        elif spec.men and spec.horse > spec.men:
            wrong([*keys, "horse"], f"`horse` is part of `men`, so it cannot be over {spec.men:,}")
        if spec.formation == "square" and arm in CAVALRY | ARTILLERY:
            wrong([*keys, "formation"], f"{arm} cannot form square")
        if "heavy_guns" in spec.traits and not spec.guns and arm not in ARTILLERY:
            wrong([*keys, "traits"], "`heavy_guns` needs `guns`")

    def _staff(self, inherited: Staff, spec: StaffSpec, keys: Keys) -> Staff:
        if _STAFF.isdisjoint(spec.model_fields_set):
            return inherited
        given = {key: getattr(spec, key) for key in _STAFF & spec.model_fields_set}
        if spec.doctrine not in (None, inherited.doctrine):
            given["doctrine"] = self._doctrine(str(spec.doctrine), [*keys, "doctrine"])
        return replace(inherited, **given)

    def _doctrine(self, name: str, keys: Keys) -> str:
        try:
            load_doctrines([name])  # Far quicker than listing every installed plugin.
        except ValueError:
            if name in (names := doctrine_names()):
                raise
            if (name := Spellings(names).of(name)) not in names:
                self._reading.wrong(keys, unknown("doctrine", name, names))
        return name

    def _check_sides(self) -> None:
        wrong, forces = self._reading.wrong, self.by_name.values()
        for side in self.staffs:
            if not any(force.side == side and force.arm != "hq" for force in forces):
                wrong(["sides", side], "this side has no units")
        anchored = {above for name in self._placed for above in self.names.upward(name)}
        for force in forces:
            if force.parent is None and force.name not in anchored:
                wrong(["forces", force.name], "give `at` here, or for some of its troops")
