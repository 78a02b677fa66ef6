PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo run test lint lock

demo: $(VENV)/requirements.installed
	@$(BIN)/auxcord demo

run: $(VENV)/requirements.installed
	@$(BIN)/auxcord run

test: lint
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Run it after changing the dependencies in pyproject.toml.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --all-extras --constraint requirements.txt --output-file requirements-dev.txt

$(VENV)/%.installed: %.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Auxcord needs Python 3.11 or newer: run make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@echo "Installing into $(VENV). The first time takes a minute."
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --requirement $< --editable .
	@touch $@
