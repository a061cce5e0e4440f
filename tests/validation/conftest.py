import pytest

from battlesim.scenario import library
from validation import cdb90, judge
from validation.fit import __main__ as fit_command
from validation.fit import misses
from validation.laws import LAWS


@pytest.fixture
def little(monkeypatch, tmp_path):
    """One law, one action and ten rows of CDB90 stand for them all."""
    for user in (fit_command, misses, judge):
        monkeypatch.setattr(user, "LAWS", {"flank": LAWS["flank"]})
    action = {"barrosa-1811": library.actions()["barrosa-1811"]}
    monkeypatch.setattr(library, "actions", lambda: action)
    lines = library.tables()["cdb90"].read_text(encoding="utf-8").splitlines()
    (tmp_path / "ten.csv").write_text("\n".join(lines[:11]), encoding="utf-8")
    monkeypatch.setattr(cdb90, "TABLE", str(tmp_path / "ten.csv"))
