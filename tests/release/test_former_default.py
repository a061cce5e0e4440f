"""Files of version 0.1 that named no rules. It wrote `former-default/stored` from `delay.yaml`."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

import battlesim
from tests.pages import typed

OLD = "division-commander"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.report.study.page.drawing.exported", lambda draw: (b"", b""))
    with chdir(shutil.copytree(Path(__file__).with_name("former-default"), tmp_path / "copy")):
        yield


def studied(line):
    status, out, err = typed(f"battlesim study {line} --json")
    assert status == 0, err
    return {arm["rules"] for arm in json.loads(out)["arms"]}, " ".join(err.split())


def with_variants(text):
    Path("mine.yaml").write_text(f"{Path('plain.yaml').read_text()}variants:\n{text}")
    return battlesim.load("mine.yaml")


def test_a_file_with_no_rules_gets_the_default_and_no_warning():
    scenario = battlesim.load("plain.yaml")
    assert (scenario.rulebook.name, scenario.warnings) == ("cohesion", ())


def test_a_variant_that_fits_only_the_old_default_puts_the_whole_file_under_it():
    scenario = battlesim.load("with-variant.yaml")
    assert scenario.rulebook.name == scenario.with_variant("late").rulebook.name == OLD
    assert scenario.with_variant("nervous").value("rules.command.under_fire") == 2
    (warning,) = scenario.warnings
    assert "with-variant.yaml, line 22: rules.command.under_fire" in warning
    assert f"`rules: {OLD}`" in warning


def test_to_choose_rules_ends_the_warning():
    chosen = battlesim.load("with-variant.yaml").with_rules("cohesion")
    assert (chosen.rulebook.name, chosen.warnings) == ("cohesion", ())


@pytest.mark.parametrize(
    "variants",
    [
        "  a: {rules.command.undr_fire: 2}",
        f"  a: {{rules: {OLD}, rules.command.under_fire: 2}}",
        "  a: {rules.movement.drill.square: 400}",
        "  a: {rules.command.under_fire: 2}\n  b: {rules.combat.troops.levy: 0.9}",
    ],
    ids=["fits neither", "names its book", "fits both", "another fits only the new"],
)
def test_other_overrides_leave_the_default(variants):
    assert with_variants(variants).rulebook.name == "cohesion"


def test_a_rate_that_both_books_accept_in_other_units_is_warned_of():
    faster = with_variants("  a: {rules.movement.rates.foot.line: 20}").with_variant("a")
    assert ["centimetres" in warning for warning in faster.warnings] == [True]
    assert faster.with_rules("cohesion").warnings == ()


def test_every_arm_of_an_old_study_file_is_fought_under_the_old_default():
    books, said = studied("study.yaml -n 1")
    assert books == {OLD}
    assert "study.yaml, line 5: rules.command.under_fire" in said


@pytest.mark.parametrize(
    "keys",
    [
        "set: {rules.command.under_fire: 1}",
        "sample: {points: 2, ranges: {rules.command.under_fire: [0, 1]}}",
    ],
)
def test_so_too_for_a_study_that_sets_or_samples_the_number(keys):
    Path("mine.yaml").write_text(f"scenario: village-assault\nreplications: 1\n{keys}")
    assert studied("mine.yaml --set end=06:10")[0] == {OLD}


def test_an_old_study_of_a_real_battle_keeps_the_book_that_its_numbers_belong_to():
    sforzesca = battlesim.load("sforzesca-1849")
    assert sforzesca.suited_to([{"rules.combat.contact": 120}]).rulebook.name == "calibrated"


def test_a_typed_override_is_refused_with_the_step_to_take():
    """To change the book for one call would spoil its comparison with the next."""
    status, _, err = typed("battlesim run plain.yaml --set rules.command.under_fire=2")
    assert (status, f"--rules {OLD}" in " ".join(err.split())) == (2, True)
    line = f"battlesim run plain.yaml --rules {OLD} --set rules.command.under_fire=2"
    assert typed(line).status == 0


def test_a_stored_study_keeps_its_book_and_takes_no_rows_of_another():
    before = {path: path.read_bytes() for path in Path("stored").rglob("*.*")}
    assert studied("stored")[0] == {OLD}
    assert battlesim.Study.open("stored").scenario("orders.attack.delay=0 min").rulebook.name == OLD
    status, _, err = typed("battlesim study delay.yaml --out stored -n 4")
    assert (status, "other inputs" in err, OLD in err) == (2, True, True)
    assert {path: path.read_bytes() for path in before} == before
    assert studied("stored --out afresh -n 4")[0] == {OLD}
