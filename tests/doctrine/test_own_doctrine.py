"""The doctrine that the manual shows works as it stands there."""

import json
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "doctrines.md"


def test_the_manuals_doctrine_runs_through_the_command_that_it_gives(tmp_path):
    section = PAGE.read_text(encoding="utf-8").split("## A doctrine of your own")[1]
    source, command = re.findall(r"```\w+[^\n]*\n(.*?)```", section, re.DOTALL)[:2]
    assert len(source.splitlines()) < 40
    (tmp_path / "bulldog.py").write_text(source, encoding="utf-8")
    arguments = [sys.executable, "-m", *command.split(), "--log", "log.jsonl"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    log = map(json.loads, (tmp_path / "log.jsonl").read_text(encoding="utf-8").splitlines())
    blue = [r for r in log if r["kind"] == "decision" and r["headquarters"].startswith("Blue")]
    assert blue
    assert all(decision["reason"].endswith("is not ours") for decision in blue)
