PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BIOME := npx --yes @biomejs/biome@2.6.11

.PHONY: demo quick test statistics lint bench validate fit calibrate history pictures

demo: $(VENV)/installed
	$(BIN)/battlesim study command-delay

quick: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto @tests/quick.txt

test: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q battlesim  # Many tests start Python afresh.
	$(BIN)/pytest -q -n auto --dist worksteal -rfEs

statistics: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal -m statistics

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict battlesim validation
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.brigade_turn
	$(BIN)/python -m benchmarks.against_release
	$(BIN)/python -m benchmarks.pairing
	$(BIN)/python -m benchmarks.precision
	$(BIN)/python -m benchmarks.processes
	$(BIN)/python -m benchmarks.study_scaling
	$(BIN)/python -m benchmarks.replay_page

# For example: make validate ARGS="laws --only flank,farm --rules chit-pull"
validate: $(VENV)/installed
	$(BIN)/python -m validation $(ARGS)

# Prints new values for the numbers that cohesion.yaml marks `fitted`. ARGS=--write also stores them.
fit: $(VENV)/installed
	$(BIN)/python -m validation.fit $(ARGS)

calibrate: $(VENV)/installed
	$(BIN)/battlesim calibrate cdb90 --settings 64 --out build/calibration

history: $(VENV)/installed
	for record in models/battles/*/record.yaml; do $(BIN)/battlesim compare $$(dirname $$record) $(ARGS) || exit; done
	$(BIN)/python -m benchmarks.dispatches

pictures: $(VENV)/installed-dev
	$(BIN)/python -m docs.pictures.take

$(VENV)/installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
