PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/pip install --no-compile
TREE = build/tree
LOWEST = build/lowest

.PHONY: demo test test-lowest lint benchmark resources compile

demo: $(VENV)/installed
	$(BIN)/kgevent demo

test: resources
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadfile

test-lowest: $(VENV)/installed-dev
	$(BIN)/uv venv --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct --only-binary :all: --no-binary kgevent -e '.[cluster]'
	$(LOWEST)/bin/python tools/install_gensim.py
	$(BIN)/uv pip install --python $(LOWEST) hypothesis openpyxl playwright polars pytest pytest-xdist statsmodels
	OMP_NUM_THREADS=1 $(LOWEST)/bin/pytest -q -n auto --dist loadfile

# Downloads and compiles what the tests share, so that their processes don't wait on each other for it.
resources: $(VENV)/installed-dev
	$(BIN)/python -c 'import kgevent.text.extractor as t, kgevent.embedding.words.sources as w; t.prepare(); w.pretrained_words()'

# An edited rule runs as plain Python until this is made.
compile: $(VENV)/installed-dev
	$(BIN)/python setup.py -q build_ext --inplace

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
	$(PYTHON) -m venv $(VENV) && touch $(VENV)/unfinished

$(VENV)/installed-dev: EXTRAS = [dev,stanza,cluster]
$(VENV)/installed-bench: EXTRAS = [bench]

# If the first install fails, the new environment goes, so that the next try can be with another PYTHON.
$(VENV)/installed $(VENV)/installed-dev $(VENV)/installed-bench: setup.cfg | $(BIN)/python
	$(INSTALL) -e '.$(EXTRAS)' || { test -e $(VENV)/unfinished && rm -rf $(VENV); exit 1; }
	$(if $(EXTRAS),$(BIN)/python tools/install_gensim.py)
	rm -f $(VENV)/unfinished && touch $@
