PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-slow lint bench docs

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[dev,cluster]"
	touch $@

demo: install
	$(BIN)/plusminus demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Needs Chromium, Postgres and Redis; a test that lacks its program is skipped.
# These spend much of their time waiting for a daemon, so three keep two cores busy. The longest are collected first.
test-slow: install
	$(BIN)/pytest -m slow --numprocesses 3 --dist loadgroup --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# BENCH can name some of: six-leagues readers accuracy transfermarkt small paper tenfold intervals
bench: install
	$(BIN)/python -m benchmarks $(BENCH)

# Rewrites the reference pages from the code.
docs: install
	$(BIN)/python -m tests.support.reference
