# Each target sets up what it needs in .venv, from Python alone.
VERSION := $(shell cat .python-version)
PYTHON ?= $(or $(shell command -v python$(VERSION)),python3)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
FOLDERS := app analysis core loader queries report store
# The strict editable install links each file, so it is made again when files come or go.
FILES := $(shell find $(FOLDERS) -type f -not -path '*/__pycache__/*' | sort | cksum | tr ' ' -)

# Without cached bytecode every command would spend seconds on compiling its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint docs benchmark lock

demo: .venv/annograph-$(FILES)
	$(BIN)/annograph demo

test: .venv/annograph-$(FILES) .venv/test
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m 'not slow' $(TESTS)

test-slow: .venv/annograph-$(FILES) .venv/test
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow $(TESTS)

lint: .venv/annograph-$(FILES) .venv/test .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/annograph-$(FILES) .venv/docs
	$(BIN)/typer annograph.cli.main utils docs --name annograph --title 'Command reference' \
		--output docs/reference/commands.md
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --keep-going docs build/site

benchmark: .venv/annograph-$(FILES) .venv/test .venv/peers
	$(BIN)/python -m benchmarks.speed $(ROWS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --upgrade --python-version $(VERSION) --no-header --no-annotate \
		--all-extras --group test --group lint --group docs --group peers \
		pyproject.toml -o requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv

.venv/annograph-$(FILES): pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --constraint requirements.lock --compile-bytecode --reinstall-package annograph \
		--config-settings-package annograph:editable_mode=strict --editable .
	rm -f .venv/annograph-*
	touch $@

.venv/test .venv/lint .venv/docs .venv/peers: .venv/%: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --constraint requirements.lock --all-extras --requirement pyproject.toml --group $*
	touch $@
