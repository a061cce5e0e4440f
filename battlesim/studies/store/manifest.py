"""What a study is, apart from its runs: the content of `study.json`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from battlesim.battle import Fork
from battlesim.core import plugins
from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import clock
from battlesim.core.plugins import Plugin
from battlesim.inputs.entries import dotted
from battlesim.scenario import Scenario
from battlesim.studies import absolute_paths
from battlesim.studies.build import Build, this_build
from battlesim.studies.plan.arms import Plan
from battlesim.studies.plan.design import Design, Size
from battlesim.studies.plan.obstacles import with_ground_warnings
from battlesim.studies.plan.planning import planned
from battlesim.studies.store import privacy
from battlesim.studies.store.files import MANIFEST
from battlesim.studies.store.folder import Store
from battlesim.studies.workers.controls import ControlledRunner
from battlesim.studies.workers.fighting import BattleRunner, Measure
from battlesim.studies.workers.inputs import Inputs, edits, named_by

_PLAN = TypeAdapter(Plan)
_FORK: TypeAdapter[Fork | None] = TypeAdapter(Fork | None)
_MOST_NAMED = 5


@dataclass(frozen=True)
class Manifest:
    """Replication i of every arm uses `seed` plus i: from the start, or else from `fork` on."""

    build: Build
    seed: int
    replications: int
    precision: float | None
    cap: int | None
    """With a precision, the most replications that may be fought."""
    plan: Plan
    inputs: Inputs
    measures: tuple[str, ...]
    plugins: tuple[Plugin, ...]
    """Those that the arms use, so that the study can be repeated. Opening it never runs them."""
    fork: Fork | None
    command: tuple[str, ...] = ()
    """If it was typed, the arguments that say what is compared."""
    counts: tuple[int, ...] = ()
    """Each arm's replications, if they are not all the same."""
    kept: tuple[int, ...] = ()
    tried: int = 0
    """Under `given`: the seeds that have matched so far, and how many were tried."""

    @classmethod
    def new(cls, design: Design, measures: Iterable[str], command: Sequence[str]) -> "Manifest":
        """The manifest of a new study. Every arm is built and checked first."""
        runs = design.first_seed, *design.size
        plan, inputs = planned(design)
        plan = with_ground_warnings(plan, inputs.scenario)
        code = (*measures,), plugins.behind(inputs.named)
        manifest = cls(this_build(), *runs, plan, inputs, *code, design.fork, (*command,))
        return manifest.without_folders(keeps_arm_names=False)

    def renewed(self, size: Size, measures: Iterable[str], keeps_arm_names: bool) -> "Manifest":
        """The same study, about to be fought here and now."""
        arms = range(len(self.plan.arms) if self.plugins or plugins.loaded() else 0)
        used = plugins.behind({name for arm in arms for name in named_by(self.scenario(arm))})
        inputs = self.inputs if self.is_of_this_build else self.inputs.reread()
        ours = replace(self, build=this_build(), measures=(*measures,), plugins=used)
        ours = replace(ours, counts=(), kept=(), tried=0)
        return replace(ours, inputs=inputs, **size._asdict()).without_folders(keeps_arm_names)

    def without_folders(self, keeps_arm_names: bool) -> "Manifest":
        """The manifest with no absolute path. Arms that have stored rows must keep their names."""
        plan = self.plan if keeps_arm_names else privacy.with_short_arm_names(self.plan)
        short = absolute_paths.without_folders
        return replace(
            self,
            plan=replace(plan, warnings=tuple(map(short, plan.warnings))),
            plugins=tuple(plugin._replace(path=short(plugin.path)) for plugin in self.plugins),
            command=tuple(map(short, self.command)),
        )

    @classmethod
    def of(cls, store: Store) -> "Manifest | None":
        """The manifest in `store`, or None if it has none."""
        stored = store.manifest()
        if stored is None:
            return None
        try:
            return cls(
                Build(str(stored["version"]), str(stored["build"])),
                int(stored["seed"]),
                int(stored["replications"]),
                stored["precision"],
                stored["cap"],
                _PLAN.validate_python(stored["plan"]),
                Inputs(stored["inputs"]),
                tuple(stored["measures"]),
                tuple(Plugin(**plugin) for plugin in stored["plugins"]),
                _FORK.validate_python(stored["fork"]),
                tuple(map(str, stored["command"])),
                tuple(map(int, stored.get("counts", ()))),
                tuple(map(int, stored.get("kept", ()))),
                int(stored.get("tried", 0)),
            )
        except (KeyError, TypeError, ValueError) as error:
            cause = f"is damaged ({type(error).__name__}: {str(error).splitlines()[0]})"
            raise InputError(Problem(cause, str(store.folder / MANIFEST))) from None

    @property
    def size(self) -> Size:
        """How much was asked for. With a precision, `replications` is as many as it may take."""
        return Size(self.cap or self.replications, self.precision, self.cap)

    @property
    def seeds(self) -> Sequence[int]:
        """That of each replication."""
        if self.plan.given:
            return self.kept[: self.replications]
        return range(self.seed, self.seed + self.replications)

    @property
    def seeds_tried(self) -> int:
        """Under `given`, how many it took to find `seeds`."""
        is_whole = len(self.kept) >= self.replications
        return self.seeds[-1] - self.seed + 1 if is_whole else self.tried

    @property
    def arm_counts(self) -> Sequence[int]:
        """Each arm's replications."""
        return self.counts or [self.replications] * len(self.plan.arms)

    @property
    def wanted(self) -> NDArray[np.bool_]:
        """Which of `seeds` each arm is to fight."""
        return np.arange(len(self.seeds)) < np.array(self.arm_counts)[:, None]

    def sized(self, counts: Sequence[int]) -> "Manifest":
        """The same study, with so many replications in each arm."""
        uneven = tuple(counts) if len({*counts}) > 1 else ()
        return replace(self, replications=max(counts), counts=uneven)

    @property
    def is_of_this_build(self) -> bool:
        """Whether this build fought the study. If not, a battle may replay otherwise."""
        return self.build == this_build()

    def scenario(self, arm: int) -> Scenario:
        """The scenario of the arm with this number."""
        try:
            scenario = self.inputs.scenario(arm)
            _ = scenario.doctrines  # They are looked up on first use.
        except InputError as error:
            if advice := self.advice_on_plugins(plugins.loaded()):
                raise InputError(*error.problems, advice) from None
            raise
        return scenario

    def advice_on_plugins(self, present: Iterable[Plugin]) -> str | None:
        """How to come by the study's plug-ins, if any is not among those `present`."""
        have = {plugin.source for plugin in present}
        paths = dict.fromkeys(p.path for p in self.plugins if p.source not in have)
        if not paths:
            return None
        return (
            f"the study used {', '.join(paths)}. Load that with --plugin, as it was then; or, if "
            "you trust the folder, name it with --stored-plugins to run the copy that it keeps"
        )

    @property
    def hash(self) -> str:
        """A hash of the inputs that decide a row, and so not of the number of replications."""
        names = [arm.name for arm in self.plan.arms]
        decisive = self.seed, names, self.inputs.fingerprints, sorted(self.measures), self._code
        return sha256(json.dumps([*decisive, self._plain_fork, *self._given]).encode()).hexdigest()

    @property
    def forks(self) -> Sequence[Fork]:
        """Each arm's fork; empty if the study is not of a fork."""
        return [self.fork] * len(self.plan.arms) if self.fork else ()

    def runner(self, measures: Mapping[str, Measure]) -> BattleRunner:
        """What fights its battles. A path that is both varied and disputed has one column."""
        kinds = {setting.path: setting.kind for setting in self.plan.settings}
        disputes = [d for d in self.plan.disputes if kinds.get(d.path, d.kind) == d.kind]
        kind = ControlledRunner if self.plan.given else BattleRunner
        return kind(self.inputs, dict(measures), self.forks, disputes)

    @property
    def _plain_fork(self) -> Any:
        return _FORK.dump_python(self.fork, mode="json")

    @property
    def _origin(self) -> str:
        fork = self.fork
        return f"of seed {fork.seed} at {clock(self.plan.start, fork.t)}" if fork else "absent"

    @property
    def _given(self) -> list[str]:
        return sorted(map(str, self.plan.given))

    @property
    def _code(self) -> list[str]:
        return sorted({plugin.source for plugin in self.plugins})

    def as_json(self) -> dict[str, Any]:
        return {
            "version": self.build.version,
            "build": self.build.code,
            "command": self.command,
            "hash": self.hash,
            "seed": self.seed,
            "fork": self._plain_fork,
            "replications": self.replications,
            "counts": self.counts,
            "kept": self.kept,
            "tried": self.tried,
            "precision": self.precision,
            "cap": self.cap,
            "measures": self.measures,
            "plugins": [plugin._asdict() for plugin in self.plugins],
            "plan": _PLAN.dump_python(self.plan, mode="json"),
            "inputs": self.inputs.as_json(),
        }

    def differences(self, new: "Manifest") -> list[str]:
        """Why runs of `new` may not be added to these."""
        if self._origin != new._origin:
            return [f"its fork is {self._origin}, not {new._origin}"]
        found = [
            f"its {what} is {old}, not {now}"
            for what, old, now in (
                ("first seed after the fork" if self.fork else "seed", self.seed, new.seed),
                ("list of rulebooks", _some(self.plan.rulebooks), _some(new.plan.rulebooks)),
                ("`given`", _some(self._given), _some(new._given)),
                ("list of measures", _some(sorted(self.measures)), _some(sorted(new.measures))),
            )
            if old != now
        ]
        if self._code != new._code:
            paths = {plugin.path for plugin in {*self.plugins} ^ {*new.plugins}}
            found.append(f"its plug-ins differ ({_some(sorted(paths))})")
        found = found or list(self._changed_arms(new))
        if not found and self.fork != new.fork:
            return ["the battle that it forks had other orders, or another end"]
        return found

    def _changed_arms(self, new: "Manifest") -> Iterator[str]:
        old_names, new_names = ([arm.name for arm in r.plan.arms] for r in (self, new))
        if gone := sorted({*old_names} - {*new_names}):
            yield f"it has the arms {_some(gone)}"
        if added := sorted({*new_names} - {*old_names}):
            yield f"it lacks the arms {_some(added)}"
        if gone or added:
            return
        if old_names != new_names:
            yield f"its arms are in another order: {_some(old_names)}"
            return
        inputs = self.inputs if self.is_of_this_build else self.inputs.reread()
        prints = zip(inputs.fingerprints, new.inputs.fingerprints, strict=True)
        arm = next((number for number, (a, b) in enumerate(prints) if a != b), None)
        if arm is not None:
            changed = edits(inputs.snapshot(arm), new.inputs.snapshot(arm))
            paths = [dotted(e["at"]).removeprefix("scenario.") for e in changed]
            yield f"in the arm {old_names[arm]!r}, {_some(paths or ['a default'])} has changed"
        elif self.plan.settings != new.plan.settings:
            yield f"it varies {_some([setting.path for setting in self.plan.settings])} otherwise"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(repr, names[:_MOST_NAMED])) + more or "empty"
