PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint test-install test-lowest reference examples pins

run: .venv/installed
	$(BIN)/fabricscope up $(ARGS)

test: .venv/installed .venv/duckdb-1.4
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Apart from `test`, because it installs packages as it runs.
test-install: .venv/installed
	$(BIN)/pytest tests/check_install.py

test-lowest: .venv/installed
	$(BIN)/pytest tests/check_lowest.py

reference: .venv/installed
	FABRICSCOPE_HOME=.venv/reference-home $(BIN)/python -m pipelines.maintenance.view_reference > docs/views.md

examples: .venv/installed
	$(BIN)/pytest -q tests/test_docs.py -k page_shows --rewrite-examples

pins: .venv/installed
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o constraints.txt

# uv is ten times as fast as pip, but does not read pip's settings, so pip is the fallback.
.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Fabricscope needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.[dev]' \
		|| $(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

# The oldest client that must be able to read the warehouse.
.venv/duckdb-1.4: | .venv/installed
	$(BIN)/python -m pip install --quiet --no-compile --no-warn-conflicts --target $@ 'duckdb==1.4.*'
