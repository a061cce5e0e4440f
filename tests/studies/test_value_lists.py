"""A list of values means what its typist meant, or is refused; an arm says how it was read."""

import pytest

from battlesim import InputError
from battlesim.inputs.entries import Origin
from battlesim.inputs.yaml_file import parse_value
from battlesim.studies import study
from battlesim.studies.plan.design import design
from battlesim.studies.plan.planning import planned
from tests.studies.ford import DELAY

LOSS, SPEED = "sides.french.courier_loss", "sides.french.courier_speed"
MEN, SENT = "forces.Guard.men", "orders.attack.sent"


def typed(text):
    return parse_value(f"[{text}]", Origin("--vary"))


def plan_of(scenario, **choices):
    return planned(design(scenario, {key: (key, value) for key, value in choices.items()}))[0]


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        (DELAY, "0,1,2h", "'1' is ambiguous beside a value in 'h'.* 1h or 1 min"),
        (DELAY, "1h, 2, 3", "2h or 2 min"),
        (DELAY, "4,2,1 hour", "4 hour or 4 min"),
        (DELAY, "0,1,1h 30min", "1h or 1 min"),
        (DELAY, "0 min, 1,5 h", "1 h or 1 min"),
        (SENT, "+0,+1,+2h", r"\+1h or \+1 min"),
        (SENT, "6:30,7:30pm", "6:30pm or 06:30"),
        (LOSS, "0,1,2%", "1% or 100%"),
        (LOSS, "0,5,10%", "as in 5%$"),
        (SPEED, "6,8 mph", "6 mph or 6 km/h"),
        (DELAY, "0min 30min 60min", "write 90 min for one value, or 0min,30min,60min for a list"),
        (DELAY, "30min 1h", "write 90 min for one value"),
        (DELAY, "60 120", "write 60120 for one value, or '60, 120' for several"),
        (MEN, "500 600", "write 500600 for one value"),
        (MEN, "2,400", "write 2400 for one value, or '2, 400' for two"),
        (MEN, "1,200, 1500", "write 1200 for one value"),
        (MEN, "1,800, 2,400", "'1,800' is ambiguous in a list"),
        (MEN, "1,800,2,400", "'1,800' is ambiguous in a list"),
    ],
)
def test_a_list_in_doubt_is_refused_with_its_meanings(ford, path, text, said):
    with pytest.raises(InputError, match=said):
        plan_of(ford, vary={path: typed(text)})


@pytest.mark.parametrize(
    ("path", "text", "labels", "values"),
    [
        (DELAY, "0, 30,60,120", "0|30 min|60 min|120 min", [0, 1800, 3600, 7200]),
        (DELAY, "0,30, 60,120", "0|30 min|60 min|120 min", [0, 1800, 3600, 7200]),
        (DELAY, "0, 60,120", "0|60 min|120 min", [0, 3600, 7200]),
        (DELAY, "0,30,60min", "0|30 min|60min", [0, 1800, 3600]),
        (DELAY, "0,30,1h", "0|30 min|1h", [0, 1800, 3600]),
        (DELAY, "0,1h 30min", "0|1h 30min", [0, 5400]),
        (SENT, "+0,+10,0630,6.45", "+0|+10 min|06:30|06:45", [0, 600, 1800, 2700]),
        (SENT, "day 1 06:10", "day 1 06:10", [600]),
        (LOSS, "0,0.1,1", "0|10%|100%", [0, 0.1, 1]),
        (SPEED, "6,9", "6 km/h|9 km/h", [6, 9]),
        (MEN, "100, 200,300", "100|200|300", [100, 200, 300]),
        (MEN, "2.400, '2,500'", "2400|2500", [2400, 2500]),
    ],
)
def test_an_arm_is_named_with_its_value_as_it_was_read(ford, path, text, labels, values):
    arms = plan_of(ford, vary={path: typed(text)}).arms
    assert [arm.name for arm in arms] == [f"{path}={label}" for label in labels.split("|")]
    assert [arm.values[path] for arm in arms] == values


def test_in_python_a_bare_number_is_minutes_and_a_value_keeps_its_units(ford):
    slow = ford.with_changes({DELAY: 20})
    arms = plan_of(slow, vary={DELAY: [slow.value(DELAY), 1, "2h"]}).arms
    assert [arm.values[DELAY] for arm in arms] == [1200, 60, 7200]
    assert (arms[1].name, arms[1].change) == (f"{DELAY}=1", f"{DELAY}=1 min")


def test_the_ends_of_a_range_are_checked_too(ford):
    with pytest.raises(InputError, match="1h or 1 min"):
        plan_of(ford, sample={"points": 2, "ranges": {DELAY: typed("1, 2h")}})
    plan = plan_of(ford, sample={"points": 2, "ranges": {DELAY: typed("10, 2h")}})
    assert plan.settings[0].sampled == (600, 7200)


def test_an_arm_is_found_by_its_value_as_typed_or_as_read(ford):
    found = study(ford, n=1, vary={DELAY: typed("0,30")})
    assert [found.arm_number(name) for name in ("30", "30min", f"{DELAY}=30")] == [1, 1, 1]


def test_a_stored_study_is_resumed_under_the_names_that_its_rows_have(ford, tmp_path):
    names = [f"{DELAY}=0", f"{DELAY}=30"]
    assert list(study(ford, n=1, vary={DELAY: [0, 30]}, out=tmp_path).arms) == names
    longer = study(ford, n=2, vary={DELAY: typed("0,30")}, out=tmp_path)
    assert [(name, arm.n) for name, arm in longer.arms.items()] == [(name, 2) for name in names]
    with pytest.raises(InputError, match="other inputs"):
        study(ford, n=2, vary={DELAY: typed("0,40")}, out=tmp_path)


def test_a_list_in_brackets_is_the_values_of_a_number_but_one_position(ford):
    bracketed, bare = (plan_of(ford, vary={DELAY: typed(t)}) for t in ("[0, 30,60]", "0, 30,60"))
    assert [arm.name for arm in bracketed.arms] == [arm.name for arm in bare.arms]
    moved = plan_of(ford, vary={"forces.Guard.at": typed("[-900, 50]")})
    assert moved.arms[-1].name == "forces.Guard.at=[-900, 50]"
