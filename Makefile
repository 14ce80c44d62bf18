PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n logical --dist loadfile --no-loadscope-reorder
# Comparing, scoring, records and whole trials on DuckDB.
QUICK := tests/tables/test_compare.py tests/tables/test_read.py tests/tables/test_numbers.py tests/test_toolbox.py \
	tests/pipeline/test_scoring.py tests/pipeline/test_check.py tests/results/test_store.py tests/results/test_summary.py

.PHONY: demo test quick lint

demo: .venv/.installed
	$(BIN)/pytest -m embedded --dce-report=json,html

test: .venv/.installed-test
	$(PYTEST) tests $(ARGS)

quick: .venv/.installed-test
	$(BIN)/ruff check .
	$(PYTEST) $(QUICK) $(ARGS)

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --editable .
	touch $@

.venv/.installed-test: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --editable '.[test]'
	touch $@
