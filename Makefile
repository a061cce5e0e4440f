PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test statistics lint bench

demo: $(VENV)/installed
	$(BIN)/battlesim study command-delay

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

statistics: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto -m statistics

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict battlesim
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.brigade_turn
	$(BIN)/python -m benchmarks.study_scaling

$(VENV)/installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
