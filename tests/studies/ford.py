"""A small battle for studies, which a late order decides, and ways to run the command on it."""

import subprocess
import sys
import time

import psutil

DELAY = "sides.french.order_delay"

FORD = """\
format: 1
name: The ford
start: "06:00"
end: "07:30"
places: {Ford: [0, 0]}
sides:
  french: {doctrine: scripted}
  british: {doctrine: scripted}
forces:
  French HQ: {side: french, arm: hq, at: [-1500, 1500]}
  Guard: {parent: French HQ, arm: infantry, men: 3000, at: [-700, 0]}
  British HQ: {side: british, arm: hq, at: [1500, 0]}
  Picket: {parent: British HQ, arm: infantry, men: 1200, at: Ford}
orders:
  attack: {to: Guard, do: advance, target: Ford, sent: "06:00"}
objectives:
  Ford: {points: 1, held_by: british}
variants:
  order-lost: {orders.attack.lost: true}
  stronger: {forces.Guard.men: 4000}
  same: {forces.Guard.men: 3000}
"""


def write_ford(folder):
    path = folder / "ford.yaml"
    path.write_text(FORD)
    return path


def command(*arguments):
    return [sys.executable, "-m", "battlesim", "study", *map(str, arguments)]


def study_command(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)


def script(folder, text):
    """Run `text` as a user's script."""
    path = folder / "script.py"
    path.write_text(text)
    return subprocess.run([sys.executable, path], capture_output=True, text=True, cwd=folder)


def wait_until(happened, patience=120):
    deadline = time.monotonic() + patience
    while not happened():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
