PYTHON ?= python3
LOG ?= game.log
BIN := .venv/bin
# Where Python is told to keep no bytecode, each of the many processes would compile the package again.
COMPILE := @$(BIN)/python -m compileall -q pyreason
.PHONY: demo serve test test-slow lint bench reports lab

demo: .venv/.installed
	@$(BIN)/pyreason sheet examples/clue.log

serve: .venv/.installed
	@$(BIN)/pyreason serve $(LOG)

test: .venv/.installed-dev
	$(COMPILE)
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

test-slow: .venv/.installed-dev
	$(COMPILE)
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed
	$(COMPILE)
	$(BIN)/python -m benchmarks $(ONLY)

reports: .venv/.installed
	$(COMPILE)
	$(BIN)/pyreason report --all --out reports

lab: .venv/.installed-lab
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) notebooks/workbench.ipynb

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@ .venv/.installed
