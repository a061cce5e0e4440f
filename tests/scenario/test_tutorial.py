"""docs/tutorial.md, followed step by step."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from battlesim.cli.app import main

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?:Save this as `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", PAGE, re.DOTALL)
FEW_BATTLES = "-n 2 --workers 1"


def test_the_tutorial_goes_from_an_empty_folder_to_an_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    said = {}
    for name, language, content in BLOCKS:
        if name:
            Path(name).write_text(content, encoding="utf-8")
        elif language == "text":
            assert all(line in [*said.values()][-1].out for line in content.splitlines())
        else:
            assert language == "sh"
            for command in content.splitlines():
                words = shlex.split(re.sub(r"-n \d+", FEW_BATTLES, command))
                if words[0] == "cd":
                    monkeypatch.chdir(words[1])
                    continue
                monkeypatch.setattr(sys, "argv", words)
                with pytest.raises(SystemExit) as ended:
                    main()
                said[command] = capsys.readouterr()
                assert ended.value.code == 0, said[command].err
    _, first, checked, answer, varied, replayed = said.values()
    (warning,) = checked.err.splitlines()
    assert "'Notes'" in warning
    assert all(word in answer.out for word in ("baseline", "late", "change"))
    assert "2h" in varied.out
    assert "Winner" in first.out or "draw" in first.out.lower()
    assert "Réserve" in replayed.out
    assert Path("late", "study.json").is_file()
