PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/pytest -m embedded --dce-report=json,html

test: .venv/.installed-test
	$(BIN)/pytest tests $(ARGS)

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
