"""The table of runs, one row a battle."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from battlesim.core.errors import InputError
from battlesim.scenario.ranges import Value, as_written
from battlesim.studies.plan.arms import Plan
from battlesim.studies.workers.controls import CONTROL, FRESH, PARTED
from battlesim.studies.workers.fighting import Row

_SETTING_TYPES = {
    "duration": pa.float64(),
    "time": pa.string(),
    "number": pa.float64(),
    "flag": pa.bool_(),
    "text": pa.string(),
}
_OUTCOME_TYPES = {"number": pa.int64(), "chance": pa.bool_(), "time": pa.int64()}
_WITHOUT_ITS_SUBJECT = {"number": 0, "chance": False, "time": None}
"""An outcome in an arm that has removed its force or its order."""


class Columns:
    """The columns of a study's runs. A measure's type is learnt from its values.

    A `stored` study's measure keeps its name, even if a later column has taken it.
    """

    def __init__(self, plan: Plan, measures: Collection[str], stored: bool = False) -> None:
        varied = {setting.path: setting.kind for setting in plan.settings}
        fields = [
            *_arm_fields(plan),
            ("seed", pa.int64()),
            *((d.path, _SETTING_TYPES[d.kind]) for d in plan.disputes if d.path not in varied),
            ("winner", pa.string()),
            ("turns", pa.int64()),
            ("end_reason", pa.string()),
            *((f"{side}_casualties", pa.int64()) for side in plan.sides),
            *(
                field
                for field in later_fields(plan).items()
                if not stored or field[0] not in measures
            ),
        ]
        for order in plan.orders:
            fields.append((f"{order}_arrived", pa.int64()))
            fields.append((f"{order}_fate", pa.string()))
            fields.append((f"{order}_anticipated", pa.bool_()))
        fields += [(outcome.name, _OUTCOME_TYPES[outcome.kind]) for outcome in plan.outcomes]
        measured = dict.fromkeys(measures, pa.null())
        fields += measured.items()
        prefixes = (FRESH, CONTROL) if plan.given else ()
        fields += [(PARTED, pa.int64())] * bool(plan.given)
        for prefix in prefixes:
            fields += [(prefix + n, kind) for n, kind in (verdict_fields(plan) | measured).items()]
        fields.append(("error", pa.string()))
        for name, uses in Counter(name for name, _ in fields).items():
            if uses > 1:
                raise InputError(f"the runs already have a column {name!r}; choose another name")
        self.schema = pa.schema(fields)
        self._of_arm = _arm_cells(plan)
        self._unasked = {o.name: _WITHOUT_ITS_SUBJECT[o.kind] for o in plan.outcomes}

    def keep_to(self, stored: pa.Table) -> None:
        """Drop the columns that `stored` lacks: a study keeps those that it was begun with."""
        self.schema = pa.schema(field for field in self.schema if field.name in stored.column_names)

    def table(self, rows: Sequence[Row]) -> pa.Table:
        """The rows of a chunk, as a table."""
        whole = [{**self._of_arm[job.arm], "seed": job.seed, **cells} for job, cells in rows]
        for row, prefix in product(whole, ("", FRESH, CONTROL)):
            for name, value in self._unasked.items() if f"{prefix}winner" in row else ():
                row.setdefault(prefix + name, value)
        columns = {}
        for field in self.schema:
            kind = None if field.type == pa.null() else field.type
            try:
                columns[field.name] = pa.array([row.get(field.name) for row in whole], kind)
            except (pa.ArrowException, OverflowError) as error:
                raise InputError(f"the measure {field.name!r} fits no one type: {error}") from None
        return pa.table(columns)


def later_fields(plan: Plan) -> dict[str, pa.DataType]:
    """The columns that a study of version 0.1 lacks."""
    prisoners = {f"{side}_prisoners": pa.int64() for side in plan.sides}
    return {"margin": pa.string(), "decided": pa.int64(), **prisoners}


def verdict_fields(plan: Plan) -> dict[str, pa.DataType]:
    """The columns that say how a battle came out."""
    return (
        {"winner": pa.string(), **later_fields(plan)}
        | {f"{side}_casualties": pa.int64() for side in plan.sides}
        | {outcome.name: _OUTCOME_TYPES[outcome.kind] for outcome in plan.outcomes}
    )


def arm_table(plan: Plan) -> pa.Table:
    """One row an arm, with the columns of the runs that say what it is."""
    return pa.Table.from_pylist(_arm_cells(plan), pa.schema(_arm_fields(plan)))


def _arm_fields(plan: Plan) -> list[tuple[str, pa.DataType]]:
    return [
        *((name, pa.string()) for name in ("arm", "rules", "variant")),
        *((setting.path, _SETTING_TYPES[setting.kind]) for setting in plan.settings),
    ]


def _arm_cells(plan: Plan) -> list[dict[str, Value]]:
    return [
        {"arm": arm.name, "rules": arm.rules, "variant": arm.variant}
        | {s.path: as_written(s.kind, arm.values[s.path], plan.start) for s in plan.settings}
        for arm in plan.arms
    ]


def widest(schemas: Sequence[pa.Schema]) -> pa.Schema:
    """The schema that holds them all: a measure may give None, then 1, then 1.5."""
    try:
        return pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"a measure fits no one type: {error}") from None


def joined(tables: Sequence[pa.Table]) -> pa.Table:
    """One table of all the rows, without copying them."""
    schema = widest([table.schema for table in tables])
    return pa.concat_tables(t if t.schema == schema else t.cast(schema) for t in tables)


def without_failures(runs: pa.Table, battles: Collection[tuple[str, int]]) -> pa.Table:
    """`runs`, less the failed rows that have these arms and seeds."""
    if runs["error"].null_count == len(runs):
        return runs
    rows = zip(*(runs[name].to_pylist() for name in ("arm", "seed", "error")), strict=True)
    return runs.filter([error is None or (arm, seed) not in battles for arm, seed, error in rows])


def in_order(plan: Plan, runs: pa.Table, seeds: Sequence[int], counts: Sequence[int]) -> pa.Table:
    """By arm and then by seed, each arm's runs that have the first so many of `seeds`."""
    its, arms, wanted = (
        runs["seed"].to_numpy(),
        arm_numbers(plan, runs),
        np.asarray(seeds, np.int64),
    )
    is_wanted = np.isin(its, wanted) & (np.searchsorted(wanted, its) < np.asarray(counts)[arms])
    order = np.lexsort((its, arms))
    return runs.take(order[is_wanted[order]])


def arm_numbers(plan: Plan, runs: pa.Table) -> NDArray[np.int32]:
    """The index of each row's arm."""
    numbers: NDArray[np.int32] = pc.index_in(
        runs["arm"], pa.array([arm.name for arm in plan.arms])
    ).to_numpy()
    return numbers
