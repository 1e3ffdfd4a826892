STUDY ?= data/grocer/study.yml
PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test test-all lint bench samples setup lock

report: setup
	$(BIN)/mercafresh report "$(STUDY)"

# These render documents, drive a browser, or run whole studies by the dozen.
SLOW := test_wheel test_tutorial output/test_documents output/test_run report/test_browser \
	report/test_sections snapshots/test_history_and_current \
	$(addprefix campaign/test_,actions breakdown drift experiment follow_up refusals) \
	$(addprefix orders/test_,ledger other_columns periods_folder snapshots unusual_days)

test: setup .venv/tools
	$(BIN)/pytest -n auto --dist loadfile $(SLOW:%=--ignore=tests/%.py)

test-all: setup .venv/tools
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

BENCH ?= euros regret steadiness honesty likely crossings loop money orders losses exports backtest persuasion actions speed commands preparation scale
bench: setup $(if $(filter speed,$(BENCH)),.venv/rapid/installed)
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	for each in $(BENCH); do $(BIN)/python -m benchmarks.$$each || exit; done

# rapidstats has no build for Python 3.15, and is several times slower on polars 2.
.venv/rapid/installed: | .venv/installed
	python3.14 -m venv .venv/rapid
	.venv/rapid/bin/pip install --quiet numpy pyarrow polars==1.35.2 rapidstats==0.4.2
	touch $@

samples: .venv/installed
	$(BIN)/python -m analysis.samples

setup: .venv/installed
	@$(BIN)/python -m analysis.report.quarto

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	@echo "Installing the pinned packages into .venv. This takes a minute or two, once."
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

.venv/tools: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

LOCK := uv pip compile --universal --fork-strategy fewest --python-version 3.15 --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml > requirements.txt
	$(LOCK) pyproject.toml --extra dev --constraints requirements.txt \
		| grep -vxFf requirements.txt > requirements-dev.txt
