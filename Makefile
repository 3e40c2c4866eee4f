PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
TREE = build/tree

.PHONY: demo test lint benchmark

demo: $(VENV)/installed
	$(BIN)/kgevent demo

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile

benchmark: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

# mypy and import-linter can't follow setup.cfg's folder mapping, so they read a copy laid out as it installs.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TREE) && mkdir -p $(TREE) && cp -R kgevent pyproject.toml $(TREE) && cp -R kb predictors cli $(TREE)/kgevent
	cd $(TREE) && $(abspath $(BIN))/mypy --cache-dir $(abspath .mypy_cache) -p kgevent
	cd $(TREE) && $(abspath $(BIN))/lint-imports --no-cache

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e . && touch $@

$(VENV)/installed-dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[dev,stanza,cluster]' && touch $@

$(VENV)/installed-bench: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[bench]' && touch $@
